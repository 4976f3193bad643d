import type { Job } from "@bedtwin/monitor";
import { mapSpans } from "@bedtwin/scene";
import type { Slab } from "../api.ts";
import type { BuildIndex } from "../build-index.ts";
import { type Comparison, compare, withoutEvidence } from "./compare.ts";
import { outline } from "./outline.ts";

/** However tall a build is, the page holds and draws no more slabs than this. */
const MAX_SLABS = 256;

export function layersPerSlab({ layerCount }: Job): number {
  return Math.max(1, Math.ceil(layerCount / MAX_SLABS));
}

/** Up to `count` whole slabs, from the one that starts above `aboveLayer`. */
export function wholeSlabs(index: BuildIndex, aboveLayer: number, count: number): Slab[] {
  const size = layersPerSlab(index.job);
  const available = Math.floor((index.lastExposedLayer - aboveLayer) / size);
  return Array.from({ length: Math.min(count, available) }, (_, slab) =>
    slabOf(index, aboveLayer + slab * size + 1, aboveLayer + (slab + 1) * size),
  );
}

/** What stands on the whole slabs when the stack is cut at a layer. That layer is always drawn as it is. */
export function topSlabs(index: BuildIndex, layer: number): Slab[] {
  if (layer === 0) return [];
  const firstLayer = layer - ((layer - 1) % layersPerSlab(index.job));
  const below = firstLayer < layer ? [slabOf(index, firstLayer, layer - 1)] : [];
  return [...below, slabOf(index, layer, layer)];
}

function slabOf(index: BuildIndex, firstLayer: number, lastLayer: number): Slab {
  const worst = index.worstLayer(firstLayer, lastLayer);
  const masks = Object.entries(worst ? materialsOf(index, worst.layer, worst.judged) : {});
  const shapes = masks.filter(([, mask]) => mask.length > 0).map(([name, mask]) => [name, outline(mask)]);
  return { firstLayer, lastLayer, shapes: Object.fromEntries(shapes) };
}

function materialsOf({ store, id, job }: BuildIndex, layer: number, judged: boolean): Comparison {
  const { reference, observed } = store.masks(id, { layer, phase: "exposure" });
  if (!judged) return withoutEvidence(reference);
  // With no plan there is nothing to disagree with.
  if (job.parts.length === 0 && reference.length === 0) return { matching: mapSpans(observed, () => 1) };
  return compare(reference, observed, job.grid);
}
