import type { Job } from "@bedtwin/monitor";
import { mapSpans, outline } from "@bedtwin/scene";
import type { Slab } from "../api.ts";
import type { BuildIndex } from "../build-index.ts";
import { type Comparison, compare, covered, withoutEvidence } from "./compare.ts";

/** However tall a build is, the page holds and draws no more slabs than this. */
const MAX_SLABS = 256;

export function layersPerSlab({ layerCount }: Job): number {
  return Math.max(1, Math.ceil(layerCount / MAX_SLABS));
}

/** Up to `count` whole slabs, from the one that starts above `aboveLayer`. */
export function wholeSlabs(index: BuildIndex, aboveLayer: number, count: number): Slab[] {
  const size = layersPerSlab(index.job);
  const available = Math.floor((index.lastExposedLayer - aboveLayer) / size);
  const tops = Array.from(
    { length: Math.min(count, available) },
    (_, slab) => aboveLayer + (slab + 1) * size,
  );
  return slabsUpTo(index, aboveLayer, tops);
}

/** What stands on the whole slabs when the stack is cut at a layer. That layer is always drawn as it is. */
export function topSlabs(index: BuildIndex, layer: number): Slab[] {
  if (layer === 0) return [];
  const size = layersPerSlab(index.job);
  const aboveLayer = Math.floor((layer - 1) / size) * size;
  return slabsUpTo(index, aboveLayer, aboveLayer < layer - 1 ? [layer - 1, layer] : [layer]);
}

function slabsUpTo(index: BuildIndex, aboveLayer: number, tops: number[]): Slab[] {
  let below = materialsOf(index, aboveLayer - layersPerSlab(index.job) + 1, aboveLayer);
  return tops.map((lastLayer, slab) => {
    const firstLayer = (tops[slab - 1] ?? aboveLayer) + 1;
    const materials = materialsOf(index, firstLayer, lastLayer);
    const covers = covered(below, materials, index.job.grid);
    below = materials;
    const masks = Object.entries(materials).filter(([, mask]) => mask.length > 0);
    const shapes = Object.fromEntries(masks.map(([material, mask]) => [material, outline(mask)]));
    return { firstLayer, lastLayer, shapes, covers };
  });
}

function materialsOf(index: BuildIndex, firstLayer: number, lastLayer: number): Comparison {
  const { store, id, job } = index;
  const worst = index.worstLayer(firstLayer, lastLayer);
  if (!worst) return {};
  const { reference, observed } = store.masks(id, { layer: worst.layer, phase: "exposure" });
  if (!worst.judged) return withoutEvidence(reference);
  // With no plan there is nothing to disagree with.
  if (job.parts.length === 0 && reference.length === 0) return { matching: mapSpans(observed, () => 1) };
  return compare(reference, observed, job.grid);
}
