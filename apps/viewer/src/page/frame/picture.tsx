import type { Job, Stroke } from "@bedtwin/monitor";
import type { Box, Grid } from "@bedtwin/scene";
import type { ReactNode } from "react";
import type { Finding, FrameView, LayerView, Polygon } from "../../server/api.ts";
import { largestOfEachKind } from "../data/findings.ts";
import { MATERIALS } from "../stack/materials.ts";
import { KINDS, number, PHASES } from "../words.ts";

const ARROWS: Record<Stroke, string> = { "+x": "→", "-x": "←", "+y": "↑", "-y": "↓", x: "↔", y: "↕" };
/** Past this many, names would hide the picture. */
const MAX_NAMES = 6;

interface Props {
  job: Job;
  view: LayerView;
  frame: FrameView;
  zoom?: Box;
}

/** The bed from above, front at the bottom, with what the monitor found drawn on it. */
export function Picture({ job: { grid, recoatDirection }, view, frame, zoom }: Props): ReactNode {
  const { picture, findings, phase } = frame;
  const [x, y, size] = windowOf(grid, zoom);
  const isOwn = picture?.layer === view.layer;
  const shapes = view.top.at(-1)?.shapes ?? {};
  const scaleMm = [100, 50, 20, 10, 5, 2, 1].find((mm) => mm <= (size * grid.mmPerPx) / 4) ?? 1;
  return (
    <>
      <svg
        viewBox={`${x} ${y} ${size} ${size}`}
        role="img"
        aria-label={`Layer ${view.layer}, ${PHASES[phase].toLowerCase()}`}
      >
        {picture && (
          <image
            href={picture.url}
            width={grid.width}
            height={grid.height}
            preserveAspectRatio="none"
            opacity={isOwn ? 1 : 0.45}
          />
        )}
        {phase === "recoat" && <path className="buried" d={pathOf(shapes.matching ?? [])} />}
        {phase === "exposure" &&
          (["missing", "extra"] as const).map((material) => (
            <path
              key={material}
              d={pathOf(shapes[material] ?? [])}
              fill={MATERIALS[material].colour}
              opacity={0.7}
            />
          ))}
        {findings.map((finding, index) => (
          <Outline key={index} finding={finding} grid={grid} size={size} />
        ))}
        <g fontSize={size / 32} strokeWidth={size / 130}>
          {(findings.length <= MAX_NAMES ? findings : largestOfEachKind(findings)).map(
            ({ kind, box: [[left], [right, back]] }, index) => (
              <text
                key={index}
                x={Math.min(Math.max((left + right) / 2 / grid.mmPerPx, size / 7), grid.width - size / 7)}
                y={Math.max(grid.height - back / grid.mmPerPx - size / 36, size / 20)}
              >
                {KINDS[kind]}
              </text>
            ),
          )}
        </g>
      </svg>
      <span className="scale" style={{ width: `${(100 * scaleMm) / grid.mmPerPx / size}%` }}>
        {scaleMm} mm
      </span>
      <span className="stroke">Recoater {ARROWS[recoatDirection]}</span>
      {!isOwn && (
        <figcaption>
          {picture
            ? `No picture was kept here. This one is layer ${number(picture.layer)}.`
            : "No pictures were kept."}
        </figcaption>
      )}
    </>
  );
}

/** A finding that is too small to see at this size gets a ring around it. */
function Outline({ finding, grid, size }: { finding: Finding; grid: Grid; size: number }): ReactNode {
  const [x, y, extent] = squareOn(finding.box, grid);
  return (
    <g className="finding">
      <path d={pathOf(finding.outline)} />
      {extent < size / 50 && <circle cx={x} cy={y} r={size / 45} />}
    </g>
  );
}

function squareOn(
  [[left, front], [right, back]]: Box,
  { height, mmPerPx }: Grid,
): [x: number, y: number, size: number] {
  const size = Math.max(right - left, back - front) / mmPerPx;
  return [(left + right) / 2 / mmPerPx, height - (front + back) / 2 / mmPerPx, size];
}

/** The square of the picture that is shown, in pixels. */
function windowOf(grid: Grid, zoom?: Box): [x: number, y: number, size: number] {
  const whole = Math.max(grid.width, grid.height);
  const [x, y, extent] = zoom ? squareOn(zoom, grid) : [0, 0, whole];
  const size = Math.min(whole, Math.max(1.8 * extent, whole / 6));
  const start = (centre: number, length: number): number =>
    size >= length ? (length - size) / 2 : Math.min(Math.max(centre - size / 2, 0), length - size);
  return [start(x, grid.width), start(y, grid.height), size];
}

function pathOf(polygons: Polygon[]): string {
  return polygons.flatMap((rings) => rings.map((ring) => `M${ring.join(" ")}Z`)).join("");
}
