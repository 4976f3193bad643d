import type { Incident, StoredResult } from "@bedtwin/monitor";
import type { IncidentView } from "./api.ts";

/** Knows, for any frame of a build, which of the incidents that the monitor has acted on were not yet over. */
export class OpenIncidents {
  /** With the cursors of the first frame in which it was acted on, and of the last that showed it. */
  readonly #spans = new Map<number, { incident: Incident; first: number; last: number }>();

  add({ cursor, incidents }: StoredResult): void {
    for (const incident of incidents) {
      const first = this.#spans.get(incident.id)?.first ?? cursor;
      if (incident.action !== "continue") this.#spans.set(incident.id, { incident, first, last: cursor });
    }
  }

  /**
   * Many defects show in only one phase, so an incident also stays open through the frame that follows its last.
   * `before` is the cursor of the last frame of the other phase.
   */
  at({ cursor, late }: StoredResult, before?: number): IncidentView[] {
    if (late) return [];
    return [...this.#spans.values()]
      .filter(({ first, last }) => first <= cursor && (last >= cursor || last === before))
      .map(({ incident: { id, kind, firstLayer } }) => ({ id, kind, firstLayer }));
  }
}
