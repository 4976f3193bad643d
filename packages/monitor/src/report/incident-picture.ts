import { uniteSpans } from "@bedtwin/scene";
import type { Store } from "../store/store.ts";
import { bedFigure } from "./bed-figure.ts";
import type { History, IncidentHistory } from "./history.ts";
import type { Markup } from "./markup.ts";

const MOST_TRIES = 40;

/** The bed round an incident, plain and with what the monitor found. Undefined if none of its frames was kept. */
export async function incidentPicture(
  store: Store,
  history: History,
  incident: IncidentHistory,
): Promise<Markup | undefined> {
  const { id, job } = history.build;
  const { grid } = job;
  const { moments, box } = incident;
  // The frames that first showed it are the likeliest to have been kept.
  for (const moment of new Set([...moments.slice(0, MOST_TRIES), ...moments.slice(-2)])) {
    const bed = await store.pictures.bed(id, moment, grid);
    if (!bed) continue;
    const masks = store.defectMasks(id, moment);
    const own = store.result(id, moment)!.defects.flatMap((defect, at) => {
      const overlaps =
        box &&
        [0, 1].every((axis) => defect.box[0][axis] <= box[1][axis] && defect.box[1][axis] >= box[0][axis]);
      return defect.kind === incident.kind && overlaps ? [masks[at]] : [];
    });
    return bedFigure({
      id: incident.id,
      label: `Incident ${incident.id}`,
      moment,
      bed,
      grid,
      marked: uniteSpans(own),
      reference: store.mask(id, moment, "reference"),
      isPlain: incident.kind === "unjudged",
    });
  }
  return undefined;
}
