import { resolutionOf, UNPLANNED } from "@bedtwin/monitor";
import {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  mapSpans,
  outline,
  RecentMasks,
  type Spans,
  subtractSpans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { StackMaterial, Polygon, Shapes } from "../api.ts";

const LEDGE_PX = 2;
const [APART, AT_EDGE] = [1, 2];

/** A layer's view needs its plan more than once, and upright walls have the same in every layer. */
const outlines = new RecentMasks<Polygon[]>();

/** Every run has the value 1. */
export type MaterialMasks = Partial<Record<StackMaterial, Spans>>;

/**
 * Sorts a layer's pixels by how the metal that was seen agrees with the reference. An edge that is off by one
 * pixel, or has a speck on it, is the camera's resolution and not a fault, so there the reference stands.
 */
export function compareMasks(reference: Spans, observed: Spans, grid: Grid): MaterialMasks {
  const { planned, support } = plannedMetalOf(reference);
  const metal = seenMetalOf(observed, grid);
  const missing = beyondFringe(planned, metal, grid);
  const extra = beyondFringe(metal, reference, grid);
  return { matching: subtractSpans(planned, missing), missing, extra, support };
}

export function plannedMetalOf(reference: Spans): { planned: Spans; support: Spans } {
  return {
    planned: mapSpans(reference, (value) => (value & SUPPORT ? 0 : 1)),
    support: mapSpans(reference, (value) => (value & SUPPORT ? 1 : 0)),
  };
}

/** The metal that was seen, without the glints on the powder that the monitor ignores too. */
export function seenMetalOf(observed: Spans, grid: Grid): Spans {
  const { patchPixels } = resolutionOf(grid);
  const stray = connectedRegions(mapSpans(observed, (value) => Number(value === UNPLANNED)));
  const glints = uniteSpans(stray.filter((patch) => countPixels(patch) < patchPixels));
  return combineSpans(observed, glints, (metal, glint) => Number(metal && !glint));
}

/** The materials in which a layer leaves no more of the one below in sight than the steps of a steep slope. */
export function coveredMaterials(below: MaterialMasks, above: MaterialMasks, grid: Grid): StackMaterial[] {
  return (Object.keys(below) as StackMaterial[]).filter((material) => {
    const [lower, upper] = [below[material]!, above[material]];
    return lower.length > 0 && upper && subtractSpans(lower, dilateSpans(upper, grid, LEDGE_PX)).length === 0;
  });
}

export function shapesOf(masks: MaterialMasks): Shapes {
  const present = Object.entries(masks).filter(([, mask]) => mask.length > 0);
  return Object.fromEntries(
    present.map(([material, mask]) => [material, outlines.resultFor(mask, () => outline(mask))]),
  );
}

/** What `mask` has and `other` lacks, at its full size, wherever that is more than one pixel deep. */
function beyondFringe(mask: Spans, other: Spans, grid: Grid): Spans {
  const difference = subtractSpans(mask, other);
  if (difference.length === 0) return difference;
  const deep = subtractSpans(difference, dilateSpans(other, grid, 1));
  if (deep.length === 0) return deep;
  // A small patch far from any edge is a whole pin or strut, and is kept.
  const placed = combineSpans(deep, dilateSpans(other, grid, 2), (a, b) => a && (b ? AT_EDGE : APART));
  const { patchPixels } = resolutionOf(grid);
  const patches = connectedRegions(placed).filter(
    (patch) => countPixels(patch) >= patchPixels || patch.every((value, at) => at % 4 < 3 || value === APART),
  );
  return combineSpans(difference, dilateSpans(uniteSpans(patches), grid, 1), (a, b) => a & b);
}
