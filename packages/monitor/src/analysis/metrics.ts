import { countPixels, type Grid, measureSpans, type Point, type Spans, splitSpans } from "@bedtwin/scene";
import type { PartMetrics } from "../result.ts";
import { NOTHING, within } from "./masks.ts";

/** One part in one layer, with the masks that its metrics came from. */
export interface MeasuredPart {
  metrics: PartMetrics;
  planned: Spans;
  seen: Spans;
  /** From the reference's centroid to the metal's. */
  offsetMm: Point | null;
}

/** Measures every part of the reference, in order of id. */
export function measureParts(observed: Spans, reference: Spans, grid: Grid): MeasuredPart[] {
  const seenByPart = splitSpans(observed);
  return [...splitSpans(reference)]
    .sort(([a], [b]) => a - b)
    .map(([id, planned]) => {
      const seen = seenByPart.get(id) ?? NOTHING;
      const target = measureSpans(planned, grid);
      const actual = seen.length > 0 ? measureSpans(seen, grid) : null;
      const offsetMm: Point | null = actual && [
        actual.centroid[0] - target.centroid[0],
        actual.centroid[1] - target.centroid[1],
      ];
      const plannedPixels = countPixels(planned);
      const differing = plannedPixels + countPixels(seen) - 2 * countPixels(within(seen, planned));
      const metrics = {
        id,
        areaMm2: actual?.areaMm2 ?? 0,
        referenceAreaMm2: target.areaMm2,
        centroidDistanceMm: offsetMm && Math.hypot(...offsetMm),
        match: (plannedPixels - differing) / plannedPixels,
        correctedAreaMm2: null,
        outlineDeviationMm: null,
      };
      return { metrics, planned, seen, offsetMm };
    });
}
