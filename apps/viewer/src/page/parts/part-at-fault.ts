import type { IncidentMarker } from "../../server/api.ts";
import { severity } from "../data/timeline-rows.ts";

/** The part of the gravest incident. One that is about a single part counts before one that crosses several. */
export function partAtFault(incidents: IncidentMarker[]): number | undefined {
  // A second stroke clears what it was ordered for, which is less grave for a part than an alarm.
  const rank = ({ action, parts }: IncidentMarker): number =>
    2 * (action === "recoat" ? 0.5 : severity(action)) + Number(parts.length === 1) / 2;
  return incidents
    .filter(({ action, parts }) => action !== "continue" && parts.length > 0)
    .toSorted((a, b) => rank(b) - rank(a) || a.id - b.id)[0]?.parts[0];
}
