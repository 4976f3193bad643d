import type { Incident, Store, StoredResult } from "@bedtwin/monitor";
import { belongsTo } from "@bedtwin/monitor/review";
import { mapSpans, type Moment, outline, uniteSpans } from "@bedtwin/scene";
import type { Polygon, IncidentMarker } from "./api.ts";

interface Entry {
  incident: Incident;
  cursor: number;
  /** The frame in which it was largest, and which of that frame's defects are its own. */
  peak: { moment: Moment; defects: number[]; outline?: Polygon[] };
}

/** A build's incidents, as the 3D view draws them. */
export class IncidentMarkers {
  readonly #store: Store;
  readonly #buildId: number;
  readonly #entries = new Map<number, Entry>();

  constructor(store: Store, buildId: number) {
    this.#store = store;
    this.#buildId = buildId;
  }

  add({ cursor, layer, phase, attempt, defects, incidents }: StoredResult): void {
    for (const incident of incidents) {
      const { id, box, peakAreaMm2 } = incident;
      if (!box) continue;
      const known = this.#entries.get(id);
      const own = defects.flatMap((defect, at) => (belongsTo(incident, defect) ? at : []));
      const isPeak = !known || peakAreaMm2 > known.incident.peakAreaMm2;
      const peak = isPeak ? { moment: { layer, phase, attempt }, defects: own } : known.peak;
      this.#entries.set(id, { incident, cursor, peak });
    }
  }

  changedAfter(cursor: number): IncidentMarker[] {
    return [...this.#entries.values()]
      .filter((entry) => entry.cursor > cursor)
      .map(({ incident: { id, kind, firstLayer, lastLayer, parts, action }, peak }) => {
        peak.outline ??= this.#outlineOf(peak);
        return { id, kind, firstLayer, lastLayer, parts, action, outline: peak.outline };
      });
  }

  #outlineOf({ moment, defects }: Entry["peak"]): Polygon[] {
    const masks = this.#store.defectMasks(this.#buildId, moment);
    return outline(mapSpans(uniteSpans(defects.map((at) => masks[at])), () => 1));
  }
}
