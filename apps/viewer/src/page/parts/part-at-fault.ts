import type { IncidentMarker } from "../../server/api.ts";
import { severity } from "../data/timeline-rows.ts";

/** The part of the gravest incident. One that is about a single part counts before one that crosses several. */
export function partAtFault(incidents: IncidentMarker[]): number | undefined {
  // A recoat removes the defect that caused it, so for a part it ranks below an alarm.
  const rank = ({ action, parts }: IncidentMarker): number =>
    2 * (action === "recoat" ? 0.5 : severity(action)) + Number(parts.length === 1) / 2;
  return incidents
    .filter(({ action, parts }) => action !== "continue" && parts.length > 0)
    .toSorted((a, b) => rank(b) - rank(a) || a.id - b.id)[0]?.parts[0];
}
