import { farthestApart } from "@bedtwin/scene";
import type { Metric } from "./metric.ts";

export const outlineDeviationMm = {
  measure: ({ aligned, seen }, grid) =>
    seen.length > 0 ? farthestApart(seen, aligned, grid) * grid.mmPerPx : null,
} satisfies Metric;
