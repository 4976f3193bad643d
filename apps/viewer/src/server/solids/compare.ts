import { resolutionOf } from "@bedtwin/monitor";
import {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  mapSpans,
  type Spans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { Material } from "../api.ts";

const LEDGE_PX = 2;
const [APART, AT_EDGE] = [1, 2];

export type Comparison = Partial<Record<Material, Spans>>;

/**
 * Sorts a layer's pixels by how the metal that was seen agrees with the reference. An edge that is off by one
 * pixel, or has a speck on it, is the camera's resolution and not a fault, so there the reference stands.
 */
export function compare(reference: Spans, observed: Spans, grid: Grid): Comparison {
  const { planned, support } = separate(reference);
  const missing = beyondFringe(planned, observed, grid);
  const extra = beyondFringe(observed, reference, grid);
  return { matching: without(planned, missing), missing, extra, support };
}

/** A frame that could not be judged says nothing about its layer, for good or ill. */
export function withoutEvidence(reference: Spans): Comparison {
  const { planned, support } = separate(reference);
  return { unjudged: planned, support };
}

/** The materials in which a layer leaves no more of the one below in sight than the steps of a steep slope. */
export function covered(below: Comparison, above: Comparison, grid: Grid): Material[] {
  return (Object.keys(below) as Material[]).filter((material) => {
    const [lower, upper] = [below[material]!, above[material]];
    return lower.length > 0 && upper && without(lower, dilateSpans(upper, grid, LEDGE_PX)).length === 0;
  });
}

function separate(reference: Spans): { planned: Spans; support: Spans } {
  return {
    planned: mapSpans(reference, (value) => (value & SUPPORT ? 0 : 1)),
    support: mapSpans(reference, (value) => (value & SUPPORT ? 1 : 0)),
  };
}

/** What `mask` has and `other` lacks, at its full size, wherever that is more than one pixel deep. */
function beyondFringe(mask: Spans, other: Spans, grid: Grid): Spans {
  const difference = without(mask, other);
  if (difference.length === 0) return difference;
  const deep = without(difference, dilateSpans(other, grid, 1));
  if (deep.length === 0) return deep;
  // A small patch far from any edge is a whole pin or strut, and is kept.
  const placed = combineSpans(deep, dilateSpans(other, grid, 2), (a, b) => a && (b ? AT_EDGE : APART));
  const { patchPixels } = resolutionOf(grid);
  const patches = connectedRegions(placed).filter(
    (patch) => countPixels(patch) >= patchPixels || patch.every((value, at) => at % 4 < 3 || value === APART),
  );
  return combineSpans(difference, dilateSpans(uniteSpans(patches), grid, 1), (a, b) => a & b);
}

function without(mask: Spans, other: Spans): Spans {
  return combineSpans(mask, other, (a, b) => (a && !b ? 1 : 0));
}
