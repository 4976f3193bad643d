import type { ReactNode } from "react";
import type { FrameMarks } from "../../server/review/api.ts";
import { pathOf } from "../frame/projection.ts";
import { kindName } from "../words.ts";

interface Props {
  marks: FrameMarks;
  /** The one in view, whose defects stand out. */
  incident?: number;
  showsMetal: boolean;
  /** The size of one pixel of the screen. */
  unit: number;
}

export function Marks({
  marks: { parts, metal, zones, defects },
  incident,
  showsMetal,
  unit,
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
          defect.status === "added" || defects.findIndex((each) => each.incident === defect.incident) === at;
        return (
          <g
            key={at}
            data-status={defect.status}
            data-chosen={incident !== undefined && defect.incident === incident}
          >
            <path d={pathOf(defect.outline)} />
            {isNamed && (
              <text x={Math.max(x, 4 * unit)} y={Math.max(y - 6 * unit, 14 * unit)}>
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
