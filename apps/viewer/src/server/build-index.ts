import type { Job, Store, StoredResult } from "@bedtwin/monitor";
import type { Phase } from "@bedtwin/scene";
import type { Mark } from "./api.ts";

/** The little that the viewer must remember about each frame of a build. It reads every result once. */
export class BuildIndex {
  readonly store: Store;
  readonly id: number;
  /** That of a folder gains parts and layers as it grows. */
  job: Job;
  cursor = 0;
  lastLayer = 0;
  lastExposedLayer = 0;
  readonly #cursors: Record<Phase, Map<number, number[]>> = { recoat: new Map(), exposure: new Map() };
  readonly #faults = new Map<number, Fault>();
  readonly #marks: { cursor: number; mark: Mark }[] = [];

  constructor(store: Store, id: number, job: Job) {
    this.store = store;
    this.id = id;
    this.job = job;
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

  /** The exposed layer of a range that is furthest from its reference, so that no fault hides between samples. */
  worstLayer(firstLayer: number, lastLayer: number): Fault | undefined {
    let worst: Fault | undefined;
    for (let layer = firstLayer; layer <= lastLayer; layer++) {
      const fault = this.#faults.get(layer);
      if (fault && (!worst || isWorse(fault, worst))) worst = fault;
    }
    return worst;
  }

  #add({ cursor, layer, phase, judged, action, defects, parts }: StoredResult): void {
    this.cursor = cursor;
    this.lastLayer = Math.max(this.lastLayer, layer);
    this.#cursors[phase].set(layer, [...(this.#cursors[phase].get(layer) ?? []), cursor]);
    const kinds = judged ? new Set(defects.map(({ kind }) => kind)) : (["unjudged"] as const);
    for (const kind of kinds) this.#marks.push({ cursor, mark: { layer, kind, action } });
    if (phase !== "exposure") return;
    this.lastExposedLayer = Math.max(this.lastExposedLayer, layer);
    this.#faults.set(layer, {
      layer,
      judged,
      deviationMm2: defects.reduce((sum, { kind, areaMm2 }) => sum + (kind === "deviation" ? areaMm2 : 0), 0),
      mismatchMm2: parts.reduce((sum, part) => sum + (1 - part.match) * part.referenceAreaMm2, 0),
    });
  }
}

export interface Fault {
  layer: number;
  judged: boolean;
  deviationMm2: number;
  mismatchMm2: number;
}

function isWorse(a: Fault, b: Fault): boolean {
  return (a.deviationMm2 - b.deviationMm2 || +b.judged - +a.judged || a.mismatchMm2 - b.mismatchMm2) > 0;
}
