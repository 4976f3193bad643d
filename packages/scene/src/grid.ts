/** Millimetres from the front left corner of the bed. */
export type Point = [x: number, y: number];

/** An axis-aligned box in bed millimetres. */
export type Box = [min: Point, max: Point];

/** The bed as square pixels. Row 0 lies along the back, so that images show the front at the bottom. */
export interface Grid {
  width: number;
  height: number;
  mmPerPx: number;
}

/** Where a position in pixels lies on the bed. The centre of the first pixel is (0.5, 0.5). */
export function toMm(grid: Grid, column: number, row: number): Point {
  return [column * grid.mmPerPx, (grid.height - row) * grid.mmPerPx];
}

/** The inverse of {@link toMm}. */
export function toPx(grid: Grid, [x, y]: Point): [column: number, row: number] {
  return [x / grid.mmPerPx, grid.height - y / grid.mmPerPx];
}
