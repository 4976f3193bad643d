import { type Grid, measureSpans, type Point, type Spans } from "@bedtwin/scene";
import { resolutionOf } from "../resolution.ts";
import type { Metric } from "./metric.ts";

/** How far a centroid may move, in tolerances. The margin keeps a move of exactly one from counting. */
export const MOVE_TOLERANCES = 1.1;

export const centroidDistanceMm = {
  measure: ({ planned, seen }, grid) =>
    seen.length > 0 ? Math.hypot(...offsetMm(planned, seen, grid)) : null,
  chart: {
    title: "Centroid distance",
    shortTitle: "Centroid",
    meaning: "How far the metal's centroid is from the reference's",
    unit: "mm",
    ideal: 0,
    limit: (grid) => MOVE_TOLERANCES * resolutionOf(grid).tolerancePx * grid.mmPerPx,
  },
} satisfies Metric;

/** From one mask's centroid to another's. */
export function offsetMm(from: Spans, to: Spans, grid: Grid): Point {
  const [[x0, y0], [x, y]] = [from, to].map((mask) => measureSpans(mask, grid).centroid);
  return [x - x0, y - y0];
}
