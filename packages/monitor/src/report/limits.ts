import type { Grid } from "@bedtwin/scene";
import { resolutionOf } from "../analysis/resolution.ts";

export interface Limits {
  areaShare: number;
  centroidMm: number;
  match: number;
}

/** What the monitor allows a large, solid section. It allows a thin or tiny one more. */
export function limitsOf(grid: Grid): Limits {
  return { areaShare: 0.1, centroidMm: 1.1 * resolutionOf(grid).tolerancePx * grid.mmPerPx, match: 0.85 };
}
