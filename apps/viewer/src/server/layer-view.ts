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
  const attempts = { recoat: index.attempts(layer, "recoat"), exposure: index.attempts(layer, "exposure") };
  // The gravest attempt stands for its phase, or a fault that another stroke mended could never be looked at.
  const results = PHASES.flatMap((each) => attempts[each].toSorted(byConcern).slice(-1));
  const shown = phase ? results.find((result) => result.phase === phase) : results.toSorted(byConcern).at(-1);
  const exposedLayer = Math.min(layer, index.lastExposedLayer);
  const exposures = exposedLayer === layer ? attempts.exposure : index.attempts(exposedLayer, "exposure");
  const view = {
    layer,
    verdicts: Object.fromEntries(
      results.map((result) => [result.phase, { action: result.action, findings: result.defects.length }]),
    ),
    exposedLayer,
    top: topSlabs(index, exposedLayer),
    parts: exposures.at(-1)?.parts ?? [],
    labels: labelsOf(index, exposedLayer),
  };
  return { ...view, frame: shown ? await frameView(index, shown, attempts[shown.phase].at(-1)!) : null };
}

function byConcern(a: StoredResult, b: StoredResult): number {
  const hasFindings = (result: StoredResult): number => Math.sign(result.defects.length);
  return ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || hasFindings(a) - hasFindings(b);
}

/** `last` is the last attempt at the same layer and phase. */
async function frameView(
  { store, id }: BuildIndex,
  result: StoredResult,
  last: StoredResult,
): Promise<FrameView> {
  const { phase, attempt, judged, action, reason, defects } = result;
  const masks = store.masks(id, result).defects;
  const findings = defects.map((defect, at) => ({
    ...defect,
    outline: outline(mapSpans(masks[at], () => 1)),
  }));
  const kept = store.nearestPicture(id, result);
  const url = kept && (await pictureUrl(store, id, kept));
  const picture = url ? { layer: kept.layer, url } : null;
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
