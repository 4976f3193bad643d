import {
  ACTIONS,
  countPixels,
  intersectSpans,
  MAX_PART_ID,
  type Moment,
  type Phase,
  PHASES,
  valuesIn,
} from "@bedtwin/scene";
import { polygonSpans } from "../rectify/polygon-spans.ts";
import type { Incident, IncidentKind } from "../result.ts";
import type { OperatorAction, StoredBuild, StoredResult, StoredJudgingSetup } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { Measurements } from "./measurements.ts";
import { fileName, withoutFolders } from "./words.ts";

/** A layer whose reference is blank, and which shows more metal than this, has lost its reference. */
const UNPLANNED_MM2 = 10;

export interface PartHistory {
  id: number;
  name: string;
  measured: Measurements;
  /** The layers whose last frames showed each kind of defect on it. What a recoat cleared is not among them. */
  marked: Map<IncidentKind, Set<number>>;
}

export interface IncidentHistory extends Incident {
  /** The moments that show it, the most telling first. */
  moments: Moment[];
  /** Where it first called for a pause. */
  pauseLayer?: number;
}

/** Layers that have no verdict in one phase or both. */
export interface UnjudgedRange {
  firstLayer: number;
  lastLayer: number;
  phases: Phase[];
  /** That of its first layer. */
  reason: string;
}

/** All that the store knows of one build, arranged by part and by layer. */
export interface History {
  build: StoredBuild;
  setups: StoredJudgingSetup[];
  /** Where the frames came from; for a reanalysis, where its original's did. */
  source: string;
  /** The name of that folder or file. Absent for a printer. */
  recordingName?: string;
  isSimulated: boolean;
  /** The frames' own times, if they have any. */
  takenAt?: { first: string; last: string };
  /** The lowest layer with a result. */
  firstLayer: number;
  /** Those that the camera photographed. */
  phases: Phase[];
  /** The layers that should have a verdict. */
  layers: number;
  recoats: number;
  parts: PartHistory[];
  incidents: IncidentHistory[];
  /** Alarms from frames that came too late to join an incident. */
  lateAlarms: (Moment & { reason: string; parts: number[] })[];
  unjudged: UnjudgedRange[];
  /** Layers that were judged after exposure with no reference. One that is rightly empty, as above a cone's tip, counts as a reference. */
  unreferenced: number[];
  /** The highest layer that was compared with a reference, or 0. */
  lastReferenced: number;
  /** Layers with a frame in which a faint defect might not have shown. */
  lowContrast: number[];
  /** What stopped or crashed the build, if the monitor saw it. */
  stoppedBy?: IncidentHistory;
  actions: OperatorAction[];
  /** Each time that the monitor raised or escalated an incident. */
  notices: (StoredResult["notify"][number] & { at: string; layer: number })[];
  /** The parts that reach into a zone which reviewers had marked to ignore. */
  partsInZones: Set<number>;
}

/** The last word on one phase of one layer. */
type FrameRecord = Pick<StoredResult, "judged" | "reason" | "attempt" | "isLowContrast"> & {
  hasParts: boolean;
  marks: [IncidentKind, number[]][];
};

export function readHistory(store: Store, build: StoredBuild): History {
  const frames: Record<Phase, FrameRecord[]> = { recoat: [], exposure: [] };
  const sightings = new Map<number, { peakAreaMm2: number; moments: Moment[]; pauseLayer?: number }>();
  const { source } = store.build(build.originalId ?? build.id)!;
  const recordingName = /^opc\.\w+:\/\//i.test(source) ? undefined : fileName(source);
  const plain = (text: string): string =>
    withoutFolders(text, /[/\\]/.test(source) && recordingName ? source : undefined);
  const times: string[] = [];
  const lateAlarms: History["lateAlarms"] = [];
  const notices: History["notices"] = [];
  const parts = new Map<number, PartHistory>();
  const partOf = (id: number, name = ""): PartHistory =>
    parts.get(id) ??
    parts.set(id, { id, name, measured: new Measurements(build.lastLayer), marked: new Map() }).get(id)!;
  for (const { id, name } of build.job.parts) partOf(id, name);
  let recoats = 0;
  for (const result of store.eachResult(build.id)) {
    const { layer, phase, attempt, judged, defects, late, isLowContrast, takenAt } = result;
    const reason = judged ? result.reason : plain(result.reason);
    // A live build has grown since its record was read.
    if (layer > build.lastLayer) continue;
    const moment = { layer, phase, attempt };
    if (takenAt) times.push(takenAt);
    for (const notice of result.notify)
      notices.push({ ...notice, reason: plain(notice.reason), at: result.recordedAt, layer });
    // A damaged copy of a frame takes nothing from the verdict on a whole one.
    if (judged || !late || !frames[phase][layer]) {
      if (frames[phase][layer]?.hasParts) for (const { measured } of parts.values()) measured.delete(layer);
      if (judged) for (const metrics of result.parts) partOf(metrics.id).measured.set(layer, metrics);
      frames[phase][layer] = {
        judged,
        reason,
        attempt,
        isLowContrast,
        hasParts: result.parts.length > 0,
        marks: defects.map((defect) => [defect.kind, defect.parts]),
      };
    }
    if (phase === "recoat" && attempt > 1 && !late) recoats++;
    if (late && judged && result.action !== "continue") {
      lateAlarms.push({ ...moment, reason, parts: defects.flatMap((defect) => defect.parts) });
    }
    for (const { id, peakAreaMm2, action } of result.incidents) {
      const seen = sightings.get(id) ?? { peakAreaMm2: -1, moments: [] };
      if (peakAreaMm2 > seen.peakAreaMm2 || result.notify.some((notice) => notice.id === id))
        seen.moments.push(moment);
      if (action === "pause") seen.pauseLayer ??= layer;
      sightings.set(id, { ...seen, peakAreaMm2 });
    }
  }
  markParts(frames, partOf);
  const phases = PHASES.filter((phase) => frames[phase].length > 0);
  const layers =
    build.outcome === "completed" ? Math.max(build.job.layerCount, build.lastLayer) : build.lastLayer;
  const incidents = store.incidents(build.id).map((incident) => {
    const { moments = [], pauseLayer } = sightings.get(incident.id) ?? {};
    return { ...incident, reason: plain(incident.reason), moments: moments.toReversed(), pauseLayer };
  });
  const exposed = frames.exposure.flatMap(({ judged }, layer) => (judged ? layer : []));
  const unreferenced = new Set(
    exposed.filter((layer) => !hasReference(store, build, layer, frames.exposure[layer])),
  );
  const lowContrast = PHASES.flatMap((phase) =>
    frames[phase].flatMap(({ isLowContrast }, layer) => (isLowContrast ? layer : [])),
  );
  times.sort();
  return {
    build,
    setups: store.setups(build.id),
    source,
    recordingName,
    isSimulated: build.job.isSimulated ?? "scenario" in store.extra(build.id),
    takenAt: times.length > 0 ? { first: times[0], last: times.at(-1)! } : undefined,
    firstLayer: Math.min(build.lastLayer || 1, ...phases.map((phase) => frames[phase].findIndex(Boolean))),
    phases,
    layers,
    recoats,
    parts: [...parts.values()].sort((a, b) => a.id - b.id),
    incidents,
    lateAlarms,
    unjudged: stretchesOf(frames, phases, layers, build.outcome === "completed"),
    unreferenced: [...unreferenced],
    lastReferenced: exposed.findLast((layer) => !unreferenced.has(layer)) ?? 0,
    lowContrast: [...new Set(lowContrast)].sort((a, b) => a - b),
    stoppedBy: causeOfStop(build, incidents),
    actions: store.operatorActions(build.id),
    notices,
    partsInZones: partsInZones(store, build, exposed),
  };
}

function partsInZones(store: Store, { id, job }: StoredBuild, layers: number[]): Set<number> {
  if (!job.reviewedZones) return new Set();
  const zones = polygonSpans(job.reviewedZones, job.grid);
  const valuesAt = (layer: number): Set<number> =>
    valuesIn(intersectSpans(store.mask(id, { layer, phase: "exposure" }, "reference"), zones));
  return new Set(layers.flatMap((layer) => [...valuesAt(layer)].map((value) => value & MAX_PART_ID)));
}

function hasReference(
  store: Store,
  { id, job }: StoredBuild,
  layer: number,
  { hasParts, attempt }: FrameRecord,
): boolean {
  if (hasParts) return true;
  const moment = { layer, phase: "exposure", attempt } as const;
  if (!store.hasReference(id, moment)) return false;
  // It may hold supports alone.
  if (store.mask(id, moment, "reference").length > 0) return true;
  return countPixels(store.mask(id, moment, "observed")) * job.grid.mmPerPx ** 2 <= UNPLANNED_MM2;
}

/** The gravest incident of the last layers. Only a raised part jams a recoater, and only a pause stops a build. */
function causeOfStop(
  { outcome, lastLayer, job }: StoredBuild,
  incidents: IncidentHistory[],
): IncidentHistory | undefined {
  const isCause = ({ kind, action }: Incident): boolean =>
    outcome === "crashed"
      ? kind === "super-elevation"
      : outcome === "stopped" && action === "pause" && !job.isObserveOnly;
  return incidents
    .filter((incident) => isCause(incident) && incident.lastLayer >= lastLayer - 1)
    .sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action) || b.peakAreaMm2 - a.peakAreaMm2)
    .at(0);
}

/** Layers in order, as ranges. */
export function rangesOf(layers: readonly number[]): Pick<UnjudgedRange, "firstLayer" | "lastLayer">[] {
  const ranges: { firstLayer: number; lastLayer: number }[] = [];
  for (const layer of layers) {
    const last = ranges.at(-1);
    if (last?.lastLayer === layer - 1) last.lastLayer = layer;
    else ranges.push({ firstLayer: layer, lastLayer: layer });
  }
  return ranges;
}

/** What came before a recording is no gap in it. */
export function firstWatched({ recordingName, firstLayer }: History): number {
  return recordingName === undefined ? 1 : firstLayer;
}

export function countLayers(stretches: readonly Pick<UnjudgedRange, "firstLayer" | "lastLayer">[]): number {
  return stretches.reduce((sum, { firstLayer, lastLayer }) => sum + lastLayer - firstLayer + 1, 0);
}

function markParts(frames: Record<Phase, FrameRecord[]>, partOf: (id: number) => PartHistory): void {
  for (const phase of PHASES) {
    frames[phase].forEach(({ judged, marks }, layer) => {
      for (const [kind, ids] of judged ? marks : []) {
        for (const { marked } of ids.map((id) => partOf(id)))
          (marked.get(kind) ?? marked.set(kind, new Set()).get(kind)!).add(layer);
      }
    });
  }
}

function stretchesOf(
  frames: Record<Phase, FrameRecord[]>,
  phases: Phase[],
  layers: number,
  isComplete: boolean,
): UnjudgedRange[] {
  const stretches: UnjudgedRange[] = [];
  for (let layer = 1; layer <= layers; layer++) {
    // A build that stopped after a recoat never melted that layer.
    const due = layer === layers && !isComplete && !frames.exposure[layer] ? (["recoat"] as const) : phases;
    const lacking = due.filter((phase) => !frames[phase][layer]?.judged);
    if (lacking.length === 0 && phases.length > 0) continue;
    const last = stretches.at(-1);
    if (last?.lastLayer === layer - 1) {
      last.lastLayer = layer;
      last.phases = PHASES.filter((phase) => last.phases.includes(phase) || lacking.includes(phase));
    } else {
      const reason = frames[lacking[0] ?? "recoat"][layer]?.reason ?? "No frame was recorded.";
      stretches.push({ firstLayer: layer, lastLayer: layer, phases: lacking, reason });
    }
  }
  return stretches;
}
