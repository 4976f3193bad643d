import type { ReactNode } from "react";
import type { StackMaterial, StackMode } from "../../server/api.ts";
import { FINDING_COLOUR, MATERIALS } from "../materials.ts";
import { Swatch } from "../settings/inputs.tsx";
import { Choice } from "../choice.tsx";
import type { SettingsControls } from "../settings/settings.ts";
import { entriesOf, number } from "../words.ts";
import type { Area } from "./footprint.ts";
import { EXAGGERATIONS } from "./framing.ts";
import { GRID_MM } from "./plate.tsx";
import type { SideCut } from "./section.ts";

const MODES: Record<StackMode, { name: string; always: StackMaterial[] }> = {
  difference: { name: "Difference", always: ["matching", "missing", "extra"] },
  observed: { name: "Observed", always: ["observed"] },
  reference: { name: "Reference", always: ["planned"] },
};

interface Props {
  controls: SettingsControls;
  mode: StackMode;
  /** The part that can be isolated. Without one, the build has no reference. */
  part?: number;
  /** The exaggeration of height that is used unless another is chosen. */
  automatic: number;
  /** Whether the thickness of a layer is known. */
  isToScale: boolean;
  onCut(axis?: SideCut["axis"]): void;
}

export function Tools({
  controls: { settings, change },
  mode,
  part,
  automatic,
  isToScale,
  onCut,
}: Props): ReactNode {
  const heightLabel = (times: number): string =>
    times === 1 && isToScale ? "True height" : `Height ×${times}`;
  return (
    <div className="toolbar">
      {part === undefined ? (
        <span className="muted">Observed metal, with no reference</span>
      ) : (
        <>
          <Choice
            label="Stack"
            options={entriesOf(MODES).map(([each, { name }]) => [each, name])}
            value={mode}
            onChange={(chosen) => change({ mode: chosen })}
          />
          <button
            title="Show only the part that is chosen in the table (I)"
            aria-pressed={Boolean(settings.isolate)}
            onClick={() => change({ isolate: !settings.isolate, part, camera: undefined })}
          >
            Isolate part {part}
          </button>
        </>
      )}
      <select
        aria-label="Side cut"
        value={settings.cut ?? ""}
        onChange={({ target }) => onCut((target.value || undefined) as SideCut["axis"] | undefined)}
      >
        <option value="">No side cut</option>
        <option value="x">Cut at x</option>
        <option value="y">Cut at y</option>
      </select>
      <span className="grow" />
      <select
        aria-label="Height exaggeration"
        value={settings.height ?? ""}
        onChange={({ target }) => change({ height: Number(target.value) || undefined })}
      >
        <option value="">{heightLabel(automatic)} (auto)</option>
        {[...new Set([...EXAGGERATIONS, settings.height ?? 1])].map((times) => (
          <option key={times} value={times}>
            {heightLabel(times)}
          </option>
        ))}
      </select>
      <div className="choice">
        <button onClick={() => change({ camera: undefined, plate: false })}>Fit parts</button>
        <button onClick={() => change({ camera: undefined, plate: true })}>Fit plate</button>
      </div>
    </div>
  );
}

/** Each entry also hides what it names, which is how to see faults inside a part. */
export function Legend({
  controls,
  mode,
  present,
}: Pick<Props, "controls" | "mode"> & { present: StackMaterial[] }): ReactNode {
  return (
    <div className="legend" role="group" aria-label="Legend">
      {entriesOf(MATERIALS)
        .filter(([material]) => MODES[mode].always.includes(material) || present.includes(material))
        .map(([material, description]) => (
          <Swatch key={material} controls={controls} id={material} {...description} />
        ))}
      <Swatch
        controls={controls}
        id="incidents"
        name="Incidents"
        colour={FINDING_COLOUR}
        meaning="Where findings lie in the stack"
      />
      <span className="muted">Grid {GRID_MM} mm</span>
    </div>
  );
}

export function CutSlider({
  controls,
  cut: { axis, mm },
  area,
}: Pick<Props, "controls"> & { cut: SideCut; area: Area }): ReactNode {
  const along = axis === "x" ? 0 : 1;
  return (
    <label className="cut-slider">
      {axis} = {number(mm, 1)} mm
      <input
        type="range"
        aria-label="Side cut position"
        min={area[along]}
        max={area[along + 2]}
        step={0.5}
        value={mm}
        onChange={({ target }) => controls.change({ at: target.valueAsNumber })}
      />
    </label>
  );
}
