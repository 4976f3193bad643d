import type { StoredResult } from "@bedtwin/monitor";
import { belongsTo } from "@bedtwin/monitor/review";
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
import type { FrameView, LayerView, Shapes } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";
import { exclusionText } from "./pause-reason.ts";
import { type PhotoChoice, photoOf } from "./photo.ts";
import { readingOf } from "./part-readings.ts";
import { compareMasks, plannedMetalOf, shapesOf } from "./solids/compare-masks.ts";
import { type Stacking, topSlabs } from "./solids/slabs.ts";

/** Which of a layer's frames to show. Without a phase or an attempt, it is the one with the most severe verdict. */
export interface FrameChoice extends PhotoChoice {
  phase?: Phase;
  attempt?: number;
  lamp: number;
}

/** All that the page shows of one layer. */
export async function layerView(
  index: BuildIndex,
  layer: number,
  choice: FrameChoice & Stacking,
): Promise<LayerView> {
  const attempts = { recoat: index.attempts(layer, "recoat"), exposure: index.attempts(layer, "exposure") };
  // The gravest attempt stands for its phase, or a fault that another stroke mended would go unnoticed.
  // But while the layer waits for the laser, the operator must see the powder as it lies now.
  const isWaiting = layer > index.lastExposedLayer && layer === index.lastLayer;
  const gravest = PHASES.flatMap((phase) =>
    (isWaiting ? attempts[phase] : attempts[phase].toSorted(byConcern)).slice(-1),
  );
  const usual = gravest
    .filter(({ phase }) => phase === (choice.phase ?? phase))
    .toSorted(byConcern)
    .at(-1);
  const others = usual ? attempts[usual.phase] : [];
  const shown = others.find(({ attempt }) => attempt === choice.attempt) ?? usual;
  const exposedLayer = Math.min(layer, index.lastExposedLayer);
  const view = {
    layer,
    verdicts: Object.fromEntries(
      gravest.map(({ phase, action, defects }) => [phase, { action, findings: defects.length }]),
    ),
    exposedLayer,
    top: topSlabs(index, choice, exposedLayer),
    parts:
      index.store.result(index.id, { layer: exposedLayer, phase: "exposure" })?.parts.map(readingOf) ?? [],
    labels: labelsOf(index, exposedLayer),
  };
  return { ...view, frame: shown ? await frameView(index, shown, others, choice) : null };
}

function byConcern(a: StoredResult, b: StoredResult): number {
  const hasFindings = (result: StoredResult): number => Math.sign(result.defects.length);
  return ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || hasFindings(a) - hasFindings(b);
}

async function frameView(
  index: BuildIndex,
  result: StoredResult,
  attempts: StoredResult[],
  { lamp, raw, detailed }: FrameChoice,
): Promise<FrameView> {
  const { store, id } = index;
  const { layer, phase, attempt, judged, action, reason, suggestion, defects } = result;
  const masks = store.defectMasks(id, result);
  const isMissing = result.fault !== null && store.pictures.count(id, result) === 0;
  const kept = isMissing ? undefined : store.pictures.nearest(id, { layer, phase, attempt, lamp });
  const isAsAsked = kept?.layer === layer && kept.attempt === attempt && !(raw && kept.rectified);
  return {
    layer,
    phase,
    attempt,
    judged,
    action,
    reason,
    suggestion,
    stderr: result.stderr,
    followUp: exclusionText(result, index.excludedParts) ?? clearedText(result, attempts.at(-1)!),
    openIncidents: index.openIncidentsAt(result),
    isMissing,
    attempts: attempts.map((each) => each.attempt),
    lamps: kept ? store.pictures.count(id, kept) : 1,
    findings: defects.map((defect, at) => ({
      ...defect,
      outline: outline(mapSpans(masks[at], () => 1)),
      incident: result.incidents.find((incident) => belongsTo(incident, defect))?.id,
    })),
    explained: result.grounds?.length ?? 0,
    shapes: frameShapes(index, result),
    isRedrawable: index.simulation !== undefined && kept !== undefined && !isAsAsked,
    photo: kept ? await photoOf(index, kept, { raw, detailed }) : null,
  };
}

function clearedText(shown: StoredResult, last: StoredResult): string | undefined {
  const isCleared =
    shown.phase === "recoat" && shown.defects.length > 0 && last.judged && last.defects.length === 0;
  return isCleared ? `Stroke ${last.attempt} cleared it.` : undefined;
}

function frameShapes({ store, id, job, lastExposedLayer }: BuildIndex, result: StoredResult): Shapes {
  const isExposure = result.phase === "exposure";
  // A layer that waits for the laser has no reference yet, and the one under its powder stands in.
  const moment = isExposure ? result : { layer: Math.min(result.layer, lastExposedLayer) };
  const reference = store.mask(id, { ...moment, phase: "exposure" }, "reference");
  if (!isExposure || !result.judged || result.lacksMetalMask) return shapesOf(plannedMetalOf(reference));
  const observed = store.mask(id, result, "observed");
  if (job.parts.length === 0) return shapesOf({ observed: mapSpans(observed, () => 1) });
  const { missing, extra } = compareMasks(reference, observed, job.grid);
  return shapesOf({ ...plannedMetalOf(reference), missing, extra });
}

function labelsOf({ store, id, job }: BuildIndex, layer: number): LayerView["labels"] {
  const reference = store.mask(id, { layer, phase: "exposure" }, "reference");
  return [...splitSpans(mapSpans(reference, (value) => value & MAX_PART_ID))].map(([part, spans]) => {
    const [x, y] = toPx(job.grid, measureSpans(spans, job.grid).centroid);
    return { id: part, x, y };
  });
}
