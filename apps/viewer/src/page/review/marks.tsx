import type { ReactNode } from "react";
import type { FrameMarks } from "../../server/review/api.ts";
import { clamp } from "../clamp.ts";
import { pathOf } from "../frame/projection.ts";
import type { ZoomWindow } from "../frame/zoom.ts";
import { kindName } from "../words.ts";

/** About as wide as a label gets on the screen. */
const LABEL_PX = 130;

interface Props {
  marks: FrameMarks;
  /** The one in view, whose defects stand out. */
  incident?: number;
  showsMetal: boolean;
  seen: ZoomWindow;
}

export function Marks({
  marks: { parts, metal, zones, defects },
  incident,
  showsMetal,
  seen: { left, top, width, height, unit },
}: Props): ReactNode {
  return (
    <g className="review-marks" fontSize={12 * unit} strokeWidth={3 * unit}>
      {zones.map((zone, at) => (
        <path key={at} className="zone" d={pathOf([[zone]])} />
      ))}
      {showsMetal && <path className="metal" d={pathOf(metal)} />}
      {parts.map(({ id, outline, label: [x, y] }) => (
        <g key={id} className="planned">
          <path d={pathOf(outline)} />
          <text {...{ x, y }} textAnchor="middle" dy="0.35em">
            {id}
          </text>
        </g>
      ))}
      {defects.map((defect, at) => {
        const [x, y] = defect.outline[0]?.[0] ?? [0, 0];
        const isNamed =
          x >= left &&
          x <= left + width &&
          y >= top &&
          y <= top + height &&
          (defect.status === "added" ||
            defects.findIndex((each) => each.incident === defect.incident) === at);
        return (
          <g
            key={at}
            data-status={defect.status}
            data-chosen={incident !== undefined && defect.incident === incident}
          >
            <path d={pathOf(defect.outline)} />
            {isNamed && (
              <text
                x={clamp(x, left + 4 * unit, left + width - LABEL_PX * unit)}
                y={Math.max(y - 6 * unit, top + 14 * unit)}
              >
                {defect.incident} {kindName(defect.kind)}
                {defect.status !== "unreviewed" && `, ${defect.status}`}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}
