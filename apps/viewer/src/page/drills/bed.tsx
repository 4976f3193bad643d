import type { DrillBed, OutlinedDefect, ScreenFrame } from "@bedtwin/drills";
import type { ReactNode } from "react";
import { Zoomable } from "../frame/zoomable.tsx";
import { ARROWS } from "../words.ts";

interface Props {
  bed: DrillBed;
  frame: Omit<ScreenFrame, "help">;
  /** What the picture is of. */
  title: string;
  note?: ReactNode;
  showsPlan: boolean;
  defects?: OutlinedDefect[];
}

/** One frame under its caption, with the outlines of the plan and of any defects. */
export function Bed({ bed, frame, title, note, showsPlan, defects = [] }: Props): ReactNode {
  return (
    <figure className="drill-bed">
      <figcaption>
        <h3>{title}</h3>
        <span className="muted">{note}</span>
        <span className="muted">Recoater {ARROWS[bed.recoatDirection]}</span>
      </figcaption>
      <div style={{ aspectRatio: bed.grid.width / bed.grid.height }}>
        <Zoomable url={frame.url} {...bed.grid} label={title}>
          {({ unit }) => (
            <>
              {showsPlan &&
                frame.plan.map(({ part, path, at: [x, y] }) => (
                  <g key={part} className="drill-plan" data-phase={frame.phase}>
                    <path d={path} />
                    <text
                      x={x}
                      y={Math.max(y - 10 * unit, 8 * unit)}
                      fontSize={12 * unit}
                      strokeWidth={3 * unit}
                    >
                      {part}
                    </text>
                  </g>
                ))}
              {defects.map(({ path }, at) => (
                <path key={at} className="drill-defect" d={path} />
              ))}
            </>
          )}
        </Zoomable>
      </div>
    </figure>
  );
}

interface OutlineProps {
  of: "plan" | "defect";
  isOn: boolean;
  onChange(isOn: boolean): void;
}

/** The switch for a kind of outline, which is its legend too. */
export function Outline({ of, isOn, onChange }: OutlineProps): ReactNode {
  return (
    <label className="row drill-outline" data-of={of}>
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      Outline the {of}
    </label>
  );
}
