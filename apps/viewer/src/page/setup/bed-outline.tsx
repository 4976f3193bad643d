import type { KeyboardEvent, PointerEvent, ReactNode } from "react";
import { picturePoint } from "../brush/picture-point.ts";
import { clamp } from "../clamp.ts";

const CORNER_NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const ARROW_KEYS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** How far beyond the frame a corner may be dragged, as a share of the frame's longer side. */
export const MARGIN = 0.05;

interface Props {
  width: number;
  height: number;
  /** x and y, clockwise from the top left. */
  corners: readonly number[];
  isRound: boolean;
  recoatAxis?: "x" | "y";
  /** Without it, the corners are not shown. */
  onChange?(corners: number[]): void;
}

/** The bed's outline over a frame, with what lies outside it dimmed. */
export function BedOutline({ width, height, corners, isRound, recoatAxis, onChange }: Props): ReactNode {
  const unit = Math.max(width, height) / 100;
  const place = perspectiveOf(corners);
  const rim = Array.from({ length: 72 }, (_, at) =>
    place((1 + Math.cos((at * Math.PI) / 36)) / 2, (1 + Math.sin((at * Math.PI) / 36)) / 2),
  );
  const edge = `M${(isRound ? rim.flat() : corners).join(" ")}Z`;
  const arrow = [
    [0.3, 0.5],
    [0.7, 0.5],
    [0.33, 0.48],
    [0.3, 0.5],
    [0.33, 0.52],
    [0.67, 0.48],
    [0.7, 0.5],
    [0.67, 0.52],
  ].map(([along, across]) => (recoatAxis === "x" ? place(along, across) : place(across, along)).join(" "));
  const move = (corner: number, point: number[]): void => {
    const margin = 100 * MARGIN * unit;
    const inReach = [width, height].map((side, axis) =>
      Math.round(clamp(point[axis], -margin, side + margin)),
    );
    const moved = corners.toSpliced(2 * corner, 2, ...inReach);
    if (isConvex(moved)) onChange?.(moved);
  };
  const handle = (name: string, corner: number): ReactNode => {
    const [x, y] = corners.slice(2 * corner);
    const drag = (event: PointerEvent<SVGGElement>): void => {
      if (event.currentTarget.hasPointerCapture(event.pointerId)) move(corner, picturePoint(event));
    };
    const nudge = (event: KeyboardEvent): void => {
      const step = ARROW_KEYS[event.key]?.map((sign) => sign * (event.shiftKey ? 10 : 1));
      if (!step) return;
      event.preventDefault();
      move(corner, [x + step[0], y + step[1]]);
    };
    return (
      <g
        key={name}
        className="corner"
        role="button"
        tabIndex={0}
        aria-label={`${name} corner, at ${x}, ${y}`}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      >
        <circle className="reach" cx={x} cy={y} r={6 * unit} />
        <circle cx={x} cy={y} r={1.8 * unit} />
      </g>
    );
  };
  return (
    <g className="bed-outline">
      <path className="outside" d={`M0 0H${width}V${height}H0Z${edge}`} />
      {isRound && onChange && <path className="box" d={`M${corners.join(" ")}Z`} />}
      <path className="edge" d={edge} />
      {recoatAxis && (
        <path
          className="travel"
          d={`M${arrow.slice(0, 2).join(" ")}M${arrow.slice(2, 5).join(" ")}M${arrow.slice(5).join(" ")}`}
        />
      )}
      {onChange && CORNER_NAMES.map(handle)}
    </g>
  );
}

/** From the unit square to the quadrilateral, as a camera would see it. */
function perspectiveOf([x0, y0, x1, y1, x2, y2, x3, y3]: readonly number[]): (
  u: number,
  v: number,
) => number[] {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  return (u, v) =>
    [
      [x0, x1, x3],
      [y0, y1, y3],
    ].map(([a, b, c]) => ((b - a + g * b) * u + (c - a + h * c) * v + a) / (g * u + h * v + 1));
}

function isConvex(corners: readonly number[]): boolean {
  return [0, 2, 4, 6].every((first) => {
    const [x0, y0, x1, y1, x2, y2] = [0, 1, 2, 3, 4, 5].map((at) => corners[(first + at) % 8]);
    return (x1 - x0) * (y2 - y1) > (y1 - y0) * (x2 - x1);
  });
}
