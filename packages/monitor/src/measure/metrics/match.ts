import { countPixels, intersectSpans } from "@bedtwin/scene";
import type { Metric } from "./metric.ts";

/** The share of a part's section that may be a hole. */
export const HOLE_SHARE = 0.15;

export const match = {
  measure({ planned, seen }) {
    const plannedPixels = countPixels(planned);
    const differing = plannedPixels + countPixels(seen) - 2 * countPixels(intersectSpans(seen, planned));
    return (plannedPixels - differing) / plannedPixels;
  },
  chart: {
    title: "Match",
    meaning: "100% minus the share of the reference's area on which metal and reference disagree",
    unit: "%",
    ideal: 1,
    limit: () => 1 - HOLE_SHARE,
  },
} satisfies Metric;
