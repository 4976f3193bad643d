import { mapSpans, MAX_PART_ID, type Spans } from "@bedtwin/scene";
import type { StackMode, Slab } from "../api.ts";
import type { BuildIndex, ExposureSummary } from "../build-index.ts";
import {
  compareMasks,
  coveredMaterials,
  type MaterialMasks,
  seenMetalOf,
  plannedMetalOf,
  shapesOf,
} from "./compare-masks.ts";

/** However tall a build is, the page holds no more slabs than this. A crowded bed gets fewer. */
const STACK = { mostSlabs: 384, fewestSlabs: 48, runs: 500_000 };
/** Little enough that other requests do not wait long behind one. */
const REPLY = { slabs: 32, runs: 50_000 };

/** How layers become slabs. */
export interface Stacking {
  mode: StackMode;
  /** The only part to show. */
  part?: number;
  /** Layers in a slab. Slabs end at its multiples. */
  size: number;
}

/** A power of two, so that it seldom changes while a folder's build grows. */
export function layersPerSlab({ mostRuns }: BuildIndex, layers: number): number {
  const slabs = Math.min(STACK.mostSlabs, Math.max(STACK.fewestSlabs, STACK.runs / mostRuns));
  return 2 ** Math.ceil(Math.log2(Math.max(1, layers / slabs)));
}

/** The next few whole slabs, from the one that starts above `aboveLayer`. */
export function wholeSlabs(index: BuildIndex, stacking: Stacking, aboveLayer: number): Slab[] {
  const count = Math.min(REPLY.slabs, Math.ceil(REPLY.runs / index.mostRuns));
  const { size } = stacking;
  const available = Math.floor((index.lastExposedLayer - aboveLayer) / size);
  const tops = Array.from({ length: Math.min(count, available) }, (_, at) => aboveLayer + (at + 1) * size);
  return slabsUpTo(
    index,
    stacking,
    aboveLayer,
    tops,
    masksOf(index, stacking, aboveLayer - size + 1, aboveLayer),
  );
}

/** What stands on the whole slabs when the stack is cut at a layer. That layer is always drawn as it is. */
export function topSlabs(index: BuildIndex, stacking: Stacking, layer: number): Slab[] {
  if (layer === 0) return [];
  const aboveLayer = Math.floor((layer - 1) / stacking.size) * stacking.size;
  return slabsUpTo(index, stacking, aboveLayer, aboveLayer < layer - 1 ? [layer - 1, layer] : [layer]);
}

/** `below` is what the first may cover. */
function slabsUpTo(
  index: BuildIndex,
  stacking: Stacking,
  aboveLayer: number,
  tops: number[],
  below: MaterialMasks = {},
): Slab[] {
  return tops.map((lastLayer, slab) => {
    const firstLayer = (tops[slab - 1] ?? aboveLayer) + 1;
    const masks = masksOf(index, stacking, firstLayer, lastLayer);
    const covers = coveredMaterials(below, masks, index.job.grid);
    below = masks;
    return { firstLayer, lastLayer, shapes: shapesOf(masks), covers };
  });
}

/** Those of the layer that is furthest from its reference, so that no fault hides between samples. */
function masksOf(
  index: BuildIndex,
  { mode, part }: Stacking,
  firstLayer: number,
  lastLayer: number,
): MaterialMasks {
  const { store, id, job } = index;
  const worst = index.exposuresIn(firstLayer, lastLayer).toSorted(byFault).at(-1);
  if (!worst) return {};
  const moment = { layer: worst.layer, phase: "exposure" } as const;
  const reference = only(part, store.mask(id, moment, "reference"));
  if (mode === "reference") return plannedMetalOf(reference);
  if (!worst.judged || store.result(id, moment)!.lacksMetalMask) {
    // A frame that could not be judged, or whose metal was not marked, is no evidence about its layer either way.
    const { planned, support } = plannedMetalOf(reference);
    return mode === "observed" ? { unjudged: planned } : { unjudged: planned, support };
  }
  const observed = only(part, store.mask(id, moment, "observed"));
  if (mode === "observed") return { observed: seenMetalOf(observed, job.grid) };
  return compareMasks(reference, observed, job.grid);
}

function byFault(a: ExposureSummary, b: ExposureSummary): number {
  return a.deviationMm2 - b.deviationMm2 || +a.judged - +b.judged || a.mismatchMm2 - b.mismatchMm2;
}

function only(part: number | undefined, mask: Spans): Spans {
  return part === undefined ? mask : mapSpans(mask, (value) => ((value & MAX_PART_ID) === part ? value : 0));
}
