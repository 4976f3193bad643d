import { countPixels, type Grid, measureSpans, type Point, type Spans, splitSpans } from "@bedtwin/scene";
import type { PartMetrics } from "../../result.ts";
import { NOTHING, within } from "../masks.ts";
import { farthestApart } from "./nearest.ts";

/** One part in one layer, with the masks that its metrics came from. */
export interface MeasuredPart {
  metrics: Omit<PartMetrics, "correctedAreaMm2">;
  planned: Spans;
  /** Its reference, moved to where the camera shows it. */
  aligned: Spans;
  seen: Spans;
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
      const isSeen = seen.length > 0;
      const [plannedPixels, seenPixels] = [countPixels(planned), countPixels(seen)];
      const differing = plannedPixels + seenPixels - 2 * countPixels(within(seen, planned));
      const metrics = {
        id,
        areaMm2: seenPixels * grid.mmPerPx ** 2,
        referenceAreaMm2: plannedPixels * grid.mmPerPx ** 2,
        centroidDistanceMm: isSeen ? Math.hypot(...offsetMm(planned, seen, grid)) : null,
        match: (plannedPixels - differing) / plannedPixels,
        outlineDeviationMm: isSeen ? farthestApart(seen, aligned, grid) * grid.mmPerPx : null,
      };
      return { metrics, planned, aligned, seen };
    });
}

/** From one mask's centroid to another's. */
export function offsetMm(from: Spans, to: Spans, grid: Grid): Point {
  const [[x0, y0], [x, y]] = [from, to].map((mask) => measureSpans(mask, grid).centroid);
  return [x - x0, y - y0];
}
