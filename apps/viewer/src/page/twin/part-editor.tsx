import type { Point } from "@bedtwin/scene";
import type { ReactNode } from "react";
import type { PartPreview } from "../../server/twin/api.ts";
import { number } from "../words.ts";
import { NumberField } from "./number-field.tsx";
import { fileTitle } from "./field-labels.ts";
import type { DraftPart } from "./use-draft.ts";

const SUPPORTS = { auto: "Overhangs", base: "Base only", none: "None" };

interface Props {
  part: DraftPart;
  /** Undefined while the part has never fitted the plate. */
  placed?: PartPreview;
  onChange(fields: Partial<DraftPart>): void;
}

export function PartEditor({ part, placed, onChange }: Props): ReactNode {
  const at = part.at ?? (placed?.at.map((mm) => Math.round(10 * mm) / 10) as Point | undefined);
  return (
    <div className="fields">
      {placed && <p className="muted wide">{placed.sizeMm.map((mm) => number(mm, 1)).join(" × ")} mm</p>}
      {["x", "y"].map((name, axis) => (
        <NumberField
          key={name}
          label={`Centre ${name} (mm)`}
          min={0}
          required
          disabled={!at}
          value={at?.[axis]}
          onChange={(mm) => mm !== undefined && onChange({ at: at!.with(axis, mm) as Point })}
        />
      ))}
      <NumberField
        label="Turn (°)"
        title="Anticlockwise, seen from above"
        value={part.rotateDeg}
        onChange={(rotateDeg = 0) => onChange({ rotateDeg })}
      />
      <NumberField
        label="Scale"
        title="25.4 for a file in inches, 1000 for one in metres"
        placeholder="as in the file"
        min={1e-6}
        value={part.scale}
        onChange={(scale) => onChange({ scale })}
      />
      <NumberField
        label="Raise (mm)"
        title="The gap between the plate and the part"
        min={0}
        value={part.raiseMm}
        onChange={(raiseMm = 0) => onChange({ raiseMm })}
      />
      <label className="field">
        Supports
        <select
          value={part.supports}
          onChange={({ target }) => onChange({ supports: target.value as DraftPart["supports"] })}
        >
          {Object.entries(SUPPORTS).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </label>
      <NumberField
        label="Support below (°)"
        title="Overhangs flatter than this, measured from the plate, get supports"
        min={5}
        max={85}
        required
        disabled={part.supports !== "auto"}
        value={part.supportAngleDeg}
        onChange={(supportAngleDeg) => supportAngleDeg && onChange({ supportAngleDeg })}
      />
    </div>
  );
}

export function draftPartName(part: DraftPart): string {
  return part.name ?? ("file" in part ? fileTitle(part.file) : part.shape);
}
