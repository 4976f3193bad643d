import type { IncidentKind, Job, PartMetrics, Store, StoredResult } from "@bedtwin/monitor";
import { type Action, ACTIONS, type Phase } from "@bedtwin/scene";
import type { Mark, Reading } from "./api.ts";
import { Spots } from "./spots.ts";

const SAMPLED_EVERY = 64;

/** What the viewer remembers of one exposure. */
export interface Exposure {
  layer: number;
  judged: boolean;
  deviationMm2: number;
  mismatchMm2: number;
  readings: Reading[];
}

/** The little that the viewer must remember about each frame of a build. It reads every result once. */
export class BuildIndex {
  readonly store: Store;
  readonly id: number;
  readonly spots: Spots;
  /** By layer. */
  readonly exposures = new Map<number, Exposure>();
  /** That of a folder gains parts and layers as it grows. */
  job: Job;
  cursor = 0;
  firstLayer = 0;
  lastLayer = 0;
  lastExposedLayer = 0;
  lateFrames = 0;
  /** How intricate the layers are: the most runs of pixels in the metal of one, among those sampled. */
  mostRuns = 1;
  readonly #cursors: Record<Phase, Map<number, number[]>> = { recoat: new Map(), exposure: new Map() };
  readonly #marks: { cursor: number; mark: Mark }[] = [];

  constructor(store: Store, id: number, job: Job) {
    this.store = store;
    this.id = id;
    this.job = job;
    this.spots = new Spots(store, id);
  }

  /** Reads the results that have come since the last call. */
  catchUp(): void {
    for (const result of this.store.eachResult(this.id, this.cursor)) this.#add(result);
  }

  marksAfter(cursor: number): Mark[] {
    const first = this.#marks.findLastIndex((entry) => entry.cursor <= cursor) + 1;
    return this.#marks.slice(first).map(({ mark }) => mark);
  }

  /** The attempts at a layer's phase, in order. */
  attempts(layer: number, phase: Phase): StoredResult[] {
    const cursors = this.#cursors[phase].get(layer) ?? [];
    return cursors.flatMap((cursor) => this.store.results(this.id, { after: cursor - 1, limit: 1 }));
  }

  exposuresIn(firstLayer: number, lastLayer: number): Exposure[] {
    const layers = Array.from({ length: lastLayer - firstLayer + 1 }, (_, at) => firstLayer + at);
    return layers.flatMap((layer) => this.exposures.get(layer) ?? []);
  }

  #add(result: StoredResult): void {
    const { cursor, layer, phase, judged, late, defects, parts, incidents } = result;
    this.cursor = cursor;
    this.firstLayer = Math.min(this.firstLayer || layer, layer);
    this.lastLayer = Math.max(this.lastLayer, layer);
    this.lateFrames += Number(late);
    this.#cursors[phase].set(layer, [...(this.#cursors[phase].get(layer) ?? []), cursor]);
    this.spots.add(result);
    const kinds = judged ? [...defects, ...incidents].map(({ kind }) => kind) : (["unjudged"] as const);
    for (const kind of new Set(kinds))
      this.#marks.push({ cursor, mark: { layer, kind, action: actionOn(kind, result) } });
    if (phase !== "exposure") return;
    this.lastExposedLayer = Math.max(this.lastExposedLayer, layer);
    if (this.exposures.size % SAMPLED_EVERY === 0) {
      const { reference, observed } = this.store.masks(this.id, result);
      this.mostRuns = Math.max(this.mostRuns, reference.length / 4, observed.length / 4);
    }
    this.exposures.set(layer, {
      layer,
      judged,
      deviationMm2: defects.reduce((sum, { kind, areaMm2 }) => sum + (kind === "deviation" ? areaMm2 : 0), 0),
      mismatchMm2: parts.reduce((sum, part) => sum + (1 - part.match) * part.referenceAreaMm2, 0),
      readings: parts.map(readingOf),
    });
  }
}

/** A verdict that other incidents asked for is not this kind's. */
function actionOn(kind: IncidentKind, { action, incidents, notify }: StoredResult): Action {
  const ofKind = incidents.filter((incident) => incident.kind === kind);
  // With no news, the verdict repeats an earlier one, as when a stroke has not cleared a lump.
  if (notify.length === 0 && (ofKind.length === 0 || ofKind.some((each) => each.action === action)))
    return action;
  const own = notify.filter(({ id }) => ofKind.some((each) => each.id === id));
  return ACTIONS.findLast((each) => own.some((notice) => notice.action === each)) ?? "continue";
}

function readingOf(metrics: PartMetrics): Reading {
  const { id, areaMm2, correctedAreaMm2, referenceAreaMm2, centroidDistanceMm, match } = metrics;
  const area = referenceAreaMm2 > 0 ? (correctedAreaMm2 ?? areaMm2) / referenceAreaMm2 - 1 : null;
  return { id, areaMm2, referenceAreaMm2, area, centroid: centroidDistanceMm, match };
}
