import { countPixels, type Grid, NOTHING, type Spans, splitSpans } from "@bedtwin/scene";
import type { PartMetrics } from "../../result.ts";
import type { PartMasks } from "../metrics/metric.ts";
import { metricsOf } from "../metrics/metrics.ts";

/** One part in one layer, with the masks that its metrics came from. */
export interface MeasuredPart extends PartMasks {
  metrics: Omit<PartMetrics, "correctedAreaMm2">;
}

/** Measures every part of the reference, in order of id. */
export function measureParts(
  seenByPart: ReadonlyMap<number, Spans>,
  reference: Spans,
  alignedReference: Spans,
  grid: Grid,
): MeasuredPart[] {
  const alignedByPart = splitSpans(alignedReference);
  return [...splitSpans(reference)]
    .sort(([a], [b]) => a - b)
    .map(([id, planned]) => {
      const seen = seenByPart.get(id) ?? NOTHING;
      // Aligning can push a sliver off the bed.
      const aligned = alignedByPart.get(id) ?? planned;
      const [areaMm2, referenceAreaMm2] = [seen, planned].map(
        (mask) => countPixels(mask) * grid.mmPerPx ** 2,
      );
      const metrics = { id, areaMm2, referenceAreaMm2, ...metricsOf({ planned, aligned, seen }, grid) };
      return { metrics, planned, aligned, seen };
    });
}
