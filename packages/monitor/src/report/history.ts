import { type Moment, type Phase, PHASES } from "@bedtwin/scene";
import type { Incident, IncidentKind } from "../result.ts";
import type { OperatorAction, StoredBuild, StoredResult, StoredJudgingSetup } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { Measurements } from "./measurements.ts";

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
  /** Layers that were judged after exposure with no part to compare, as when a reference is missing. */
  unreferenced: number[];
  actions: OperatorAction[];
}

type Look = Pick<StoredResult, "judged" | "reason"> & {
  hasParts: boolean;
  marks: [IncidentKind, number[]][];
};

export function readHistory(store: Store, build: StoredBuild): History {
  const looks: Record<Phase, Look[]> = { recoat: [], exposure: [] };
  const sightings = new Map<number, { peakAreaMm2: number; moments: Moment[] }>();
  const lateAlarms: History["lateAlarms"] = [];
  const parts = new Map<number, PartHistory>();
  const partOf = (id: number, name = ""): PartHistory =>
    parts.get(id) ??
    parts.set(id, { id, name, measured: new Measurements(build.lastLayer), marked: new Map() }).get(id)!;
  for (const { id, name } of build.job.parts) partOf(id, name);
  let recoats = 0;
  for (const result of store.eachResult(build.id)) {
    const { layer, phase, attempt, judged, reason, defects, late } = result;
    // A live build has grown since its record was read.
    if (layer > build.lastLayer) continue;
    const moment = { layer, phase, attempt };
    // A damaged copy of a frame takes nothing from the verdict on a whole one.
    if (judged || !late || !looks[phase][layer]) {
      if (looks[phase][layer]?.hasParts) for (const { measured } of parts.values()) measured.delete(layer);
      if (judged) for (const metrics of result.parts) partOf(metrics.id).measured.set(layer, metrics);
      looks[phase][layer] = {
        judged,
        reason,
        hasParts: result.parts.length > 0,
        marks: defects.map((defect) => [defect.kind, defect.parts]),
      };
    }
    if (phase === "recoat" && attempt > 1 && !late) recoats++;
    if (late && judged && result.action !== "continue") {
      lateAlarms.push({ ...moment, reason, parts: defects.flatMap((defect) => defect.parts) });
    }
    for (const { id, peakAreaMm2 } of result.incidents) {
      const seen = sightings.get(id) ?? { peakAreaMm2: -1, moments: [] };
      if (peakAreaMm2 > seen.peakAreaMm2 || result.notify.some((notice) => notice.id === id))
        seen.moments.push(moment);
      sightings.set(id, { ...seen, peakAreaMm2 });
    }
  }
  markParts(looks, partOf);
  const phases = PHASES.filter((phase) => looks[phase].length > 0);
  const layers =
    build.outcome === "completed" ? Math.max(build.job.layerCount, build.lastLayer) : build.lastLayer;
  return {
    build,
    setups: store.setups(build.id),
    phases,
    layers,
    recoats,
    parts: [...parts.values()].sort((a, b) => a.id - b.id),
    incidents: store
      .incidents(build.id)
      .map((each) => ({ ...each, moments: sightings.get(each.id)?.moments.toReversed() ?? [] })),
    lateAlarms,
    unjudged: stretchesOf(looks, phases, layers, build.outcome === "completed"),
    unreferenced: looks.exposure.flatMap(({ judged, hasParts }, layer) => (judged && !hasParts ? layer : [])),
    actions: store.operatorActions(build.id),
  };
}

export function heightMm({ build }: History, layer: number): number {
  return (layer * build.job.layerUm) / 1000;
}

export function countLayers(stretches: readonly Pick<UnjudgedRange, "firstLayer" | "lastLayer">[]): number {
  return stretches.reduce((sum, { firstLayer, lastLayer }) => sum + lastLayer - firstLayer + 1, 0);
}

function markParts(looks: Record<Phase, Look[]>, partOf: (id: number) => PartHistory): void {
  for (const phase of PHASES) {
    looks[phase].forEach(({ judged, marks }, layer) => {
      for (const [kind, ids] of judged ? marks : []) {
        for (const { marked } of ids.map((id) => partOf(id)))
          (marked.get(kind) ?? marked.set(kind, new Set()).get(kind)!).add(layer);
      }
    });
  }
}

function stretchesOf(
  looks: Record<Phase, Look[]>,
  phases: Phase[],
  layers: number,
  isComplete: boolean,
): UnjudgedRange[] {
  const stretches: UnjudgedRange[] = [];
  for (let layer = 1; layer <= layers; layer++) {
    // A build that stopped after a recoat never melted that layer.
    const due = layer === layers && !isComplete && !looks.exposure[layer] ? (["recoat"] as const) : phases;
    const lacking = due.filter((phase) => !looks[phase][layer]?.judged);
    if (lacking.length === 0 && phases.length > 0) continue;
    const last = stretches.at(-1);
    if (last?.lastLayer === layer - 1) {
      last.lastLayer = layer;
      last.phases = PHASES.filter((phase) => last.phases.includes(phase) || lacking.includes(phase));
    } else {
      const reason = looks[lacking[0] ?? "recoat"][layer]?.reason ?? "No frame was recorded.";
      stretches.push({ firstLayer: layer, lastLayer: layer, phases: lacking, reason });
    }
  }
  return stretches;
}
