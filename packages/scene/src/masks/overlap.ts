import { intersectSpans } from "./combine.ts";
import { countPixels, type Spans } from "./spans.ts";

/** How a mask that was seen agrees with the one expected, in pixels. Values are ignored. */
export interface Overlap {
  shared: number;
  seen: number;
  expected: number;
}

export function overlapOf(seen: Spans, expected: Spans): Overlap {
  return {
    shared: countPixels(intersectSpans(seen, expected)),
    seen: countPixels(seen),
    expected: countPixels(expected),
  };
}

/** The pixels of many pairs of masks, added up. */
export function poolOverlaps(overlaps: readonly Overlap[]): Overlap {
  const total = (part: keyof Overlap): number => overlaps.reduce((sum, overlap) => sum + overlap[part], 0);
  return { shared: total("shared"), seen: total("seen"), expected: total("expected") };
}

/** Intersection over union; 1 if both masks are empty. */
export function iouOf({ shared, seen, expected }: Overlap): number {
  return seen + expected === 0 ? 1 : shared / (seen + expected - shared);
}
