import { countPixels, type Grid, outlinePx, type Spans } from "@bedtwin/scene";
import { resolutionOf } from "../resolution.ts";
import { AREA_SHARE } from "./area.ts";
import { centroidDistanceMm } from "./centroid-distance.ts";
import type { ChartName } from "./charts.ts";
import { HOLE_SHARE } from "./match.ts";

/** For each chart, on one side of its ideal or on both. */
export type SectionLimits = Partial<Record<ChartName, number[]>>;

/**
 * What the monitor allows one planned section: a share of its area, and one pixel along its whole outline. A thin wall
 * has none of these limits, as it is judged by its outline and by what stays unseen over several layers.
 */
export function sectionLimits(section: Spans, grid: Grid): SectionLimits {
  const rimShare = outlinePx(section) / countPixels(section);
  const thicknessPx = 2 / rimShare;
  if (!(thicknessPx >= resolutionOf(grid).solidPx)) return {};
  return {
    area: [-AREA_SHARE - rimShare, AREA_SHARE + rimShare],
    centroidDistanceMm: [centroidDistanceMm.chart.limit(grid)],
    match: [1 - HOLE_SHARE - rimShare],
  };
}
