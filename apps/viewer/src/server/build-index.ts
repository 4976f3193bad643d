import type { IncidentKind, BuildJob, Store, StoredBuild, StoredResult } from "@bedtwin/monitor";
import { type Action, ACTIONS, countRuns, type Phase, sumBy } from "@bedtwin/scene";
import type { Finding } from "@bedtwin/validation";
import type { IncidentView, TimelineMark } from "./api.ts";
import { IncidentMarkers } from "./incident-markers.ts";
import { OpenIncidents } from "./open-incidents.ts";
import { packReadings } from "./part-readings.ts";
import type { StoredSimulation } from "./truth.ts";

const SAMPLED_EVERY = 64;

/** What the viewer remembers of one exposure. */
export interface ExposureSummary {
  layer: number;
  judged: boolean;
  deviationMm2: number;
  mismatchMm2: number;
  readings: Float32Array;
}

/**
 * The fields of a finding that are needed to score it against the truth. `index` is its place among its frame's
 * findings.
 */
export type IndexedFinding = Omit<Finding, "sizeMm" | "areaMm2" | "confidence"> & { index: number };

/** An in-memory summary of each frame of a build. It reads every stored result once. */
export class BuildIndex {
  readonly store: Store;
  readonly id: number;
  readonly spots: IncidentMarkers;
  readonly #openIncidents = new OpenIncidents();
  /** By layer. */
  readonly exposures = new Map<number, ExposureSummary>();
  readonly claims: IndexedFinding[] = [];
  /** That of a folder gains parts and layers as it grows. */
  job: BuildJob;
  excludedParts: number[] = [];
  /** Undefined for a real build. */
  simulation?: StoredSimulation;
  cursor = 0;
  firstLayer = 0;
  lastLayer = 0;
  lastExposedLayer = 0;
  lateFrames = 0;
  /** How intricate the layers are: the most runs of pixels in the metal of one, among those sampled. */
  mostRuns = 1;
  #extraRevision = 0;
  readonly #cursors: Record<Phase, Map<number, number[]>> = { recoat: new Map(), exposure: new Map() };
  readonly #marks: { cursor: number; mark: TimelineMark }[] = [];

  constructor(store: Store, { id, job }: StoredBuild) {
    this.store = store;
    this.id = id;
    this.job = job;
    this.spots = new IncidentMarkers(store, id);
  }

  /** Reads what has come since the last call. */
  catchUp({ job, printer, extraRevision }: StoredBuild): void {
    this.job = job;
    this.excludedParts = printer.excluded;
    if (extraRevision !== this.#extraRevision) {
      const extra = this.store.extra(this.id);
      this.simulation = "truth" in extra ? (extra as unknown as StoredSimulation) : undefined;
      this.#extraRevision = extraRevision;
    }
    for (const result of this.store.eachResult(this.id, this.cursor)) this.#add(result);
  }

  marksAfter(cursor: number): TimelineMark[] {
    const first = this.#marks.findLastIndex((entry) => entry.cursor <= cursor) + 1;
    return this.#marks.slice(first).map(({ mark }) => mark);
  }

  /** The attempts at a layer's phase, in order. */
  attempts(layer: number, phase: Phase): StoredResult[] {
    const cursors = this.#cursors[phase].get(layer) ?? [];
    return cursors.flatMap((cursor) => this.store.results(this.id, { after: cursor - 1, limit: 1 }));
  }

  openIncidentsAt(result: StoredResult): IncidentView[] {
    const { layer, phase } = result;
    const before =
      phase === "exposure" ? this.#cursors.recoat.get(layer) : this.#cursors.exposure.get(layer - 1);
    return this.#openIncidents.at(result, before?.at(-1));
  }

  exposuresIn(firstLayer: number, lastLayer: number): ExposureSummary[] {
    const layers = Array.from({ length: lastLayer - firstLayer + 1 }, (_, at) => firstLayer + at);
    return layers.flatMap((layer) => this.exposures.get(layer) ?? []);
  }

  #add(result: StoredResult): void {
    const { cursor, layer, phase, attempt, action, judged, late, defects, parts, incidents } = result;
    this.cursor = cursor;
    this.firstLayer = Math.min(this.firstLayer || layer, layer);
    this.lastLayer = Math.max(this.lastLayer, layer);
    this.lateFrames += Number(late);
    this.#cursors[phase].set(layer, [...(this.#cursors[phase].get(layer) ?? []), cursor]);
    this.spots.add(result);
    this.#openIncidents.add(result);
    for (const [index, { kind, box, parts: touched }] of defects.entries())
      this.claims.push({ layer, phase, attempt, action, kind, box, parts: touched, index });
    const kinds = judged ? [...defects, ...incidents].map(({ kind }) => kind) : (["unjudged"] as const);
    for (const kind of new Set(kinds))
      this.#marks.push({ cursor, mark: { layer, kind, action: actionOn(kind, result) } });
    if (phase !== "exposure") return;
    this.lastExposedLayer = Math.max(this.lastExposedLayer, layer);
    if (this.exposures.size % SAMPLED_EVERY === 0) {
      for (const role of ["reference", "observed"] as const)
        this.mostRuns = Math.max(this.mostRuns, countRuns(this.store.mask(this.id, result, role)));
    }
    this.exposures.set(layer, {
      layer,
      judged,
      deviationMm2: sumBy(defects, ({ kind, areaMm2 }) => (kind === "deviation" ? areaMm2 : 0)),
      mismatchMm2: sumBy(parts, (part) => (1 - part.match) * part.referenceAreaMm2),
      readings: packReadings(parts),
    });
  }
}

/** The action that this kind of defect called for. The frame's verdict may be due to another kind. */
function actionOn(kind: IncidentKind, { action, incidents, notify }: StoredResult): Action {
  const ofKind = incidents.filter((incident) => incident.kind === kind);
  // With no news, the verdict repeats an earlier one, as when a stroke has not cleared a lump.
  if (notify.length === 0 && (ofKind.length === 0 || ofKind.some((each) => each.action === action)))
    return action;
  const own = notify.filter(({ id }) => ofKind.some((each) => each.id === id));
  return ACTIONS.findLast((each) => own.some((notice) => notice.action === each)) ?? "continue";
}
