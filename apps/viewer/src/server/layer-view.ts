import type { StoredResult } from "@bedtwin/monitor";
import {
  ACTIONS,
  mapSpans,
  MAX_PART_ID,
  measureSpans,
  outline,
  type Phase,
  PHASES,
  splitSpans,
  toPx,
} from "@bedtwin/scene";
import type { FrameView, LayerView } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";
import { pictureUrl } from "./picture.ts";
import { topSlabs } from "./solids/slabs.ts";

/** All that the page shows of one layer. Without a phase, the frame is the one with more to say. */
export async function layerView(index: BuildIndex, layer: number, phase?: Phase): Promise<LayerView> {
  // The gravest attempt stands for its phase, or a fault that another stroke mended could never be looked at.
  const results = PHASES.flatMap((each) => index.attempts(layer, each).toSorted(byConcern).slice(-1));
  const shown = phase ? results.find((result) => result.phase === phase) : results.toSorted(byConcern).at(-1);
  const exposedLayer = Math.min(layer, index.lastExposedLayer);
  const view = {
    layer,
    verdicts: Object.fromEntries(
      results.map((result) => [result.phase, { action: result.action, findings: result.defects.length }]),
    ),
    exposedLayer,
    top: topSlabs(index, exposedLayer),
    parts: index.attempts(exposedLayer, "exposure").at(-1)?.parts ?? [],
    labels: labelsOf(index, exposedLayer),
  };
  return { ...view, frame: shown ? await frameView(index, shown) : null };
}

function byConcern(a: StoredResult, b: StoredResult): number {
  const hasFindings = (result: StoredResult): number => Math.sign(result.defects.length);
  return ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || hasFindings(a) - hasFindings(b);
}

async function frameView(index: BuildIndex, result: StoredResult): Promise<FrameView> {
  const { store, id } = index;
  const { layer, phase, attempt, judged, action, reason, defects } = result;
  const masks = store.masks(id, result).defects;
  const findings = defects.map((defect, at) => ({
    ...defect,
    outline: outline(mapSpans(masks[at], () => 1)),
  }));
  const kept = store.nearestPicture(id, result);
  const url = kept && (await pictureUrl(store, id, kept));
  const picture = url ? { layer: kept.layer, url } : null;
  const last = index.attempts(layer, phase).at(-1)!;
  const afterwards = last.attempt > attempt ? last.reason : null;
  return { phase, attempt, judged, action, reason, afterwards, findings, picture };
}

function labelsOf({ store, id, job }: BuildIndex, layer: number): LayerView["labels"] {
  const { reference } = store.masks(id, { layer, phase: "exposure" });
  return [...splitSpans(mapSpans(reference, (value) => value & MAX_PART_ID))].map(([part, spans]) => {
    const [x, y] = toPx(job.grid, measureSpans(spans, job.grid).centroid);
    return { id: part, x, y };
  });
}
