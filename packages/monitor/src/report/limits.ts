import type { Grid } from "@bedtwin/scene";
import { AREA_SHARE, HOLE_SHARE, MOVE_TOLERANCES } from "../analysis/parts/deviations.ts";
import { resolutionOf } from "../analysis/resolution.ts";

export interface Limits {
  areaShare: number;
  centroidMm: number;
  /** That of a section with the largest hole that is allowed. */
  match: number;
}

/** What the monitor allows a large, solid section. It allows a thin or tiny one more. */
export function limitsOf(grid: Grid): Limits {
  const centroidMm = MOVE_TOLERANCES * resolutionOf(grid).tolerancePx * grid.mmPerPx;
  return { areaShare: AREA_SHARE, centroidMm, match: 1 - HOLE_SHARE };
}
