import { doseSchema, type Order } from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import { spoilsPart } from "../../score/finding.ts";

/** How long a paused machine waits for its operator. */
export const PAUSE_HOURS = 0.25;

const MAX_STROKES = 5;

/**
 * What a competent operator does at a pause: looks at the bed, mends what plainly shows there, and resumes. The
 * monitor's words play no part, so every monitor has the same operator.
 */
export function answerPause(simulation: Simulation): Order[] {
  const { layer, phase, attempt } = simulation.surface;
  const showing = simulation
    .truth()
    .filter((event) => event.lastLayer === layer && event.firstVisibleLayer !== null);
  const shows = (kind: string): boolean =>
    showing.some((event) => event.kind === kind) &&
    simulation.labels().marks.some((mark) => mark.kind === kind);
  const lost = showing
    .filter(spoilsPart)
    .flatMap(({ part }) => (simulation.excluded.has(part!) ? [] : part!));

  const orders: Order[] = [...new Set(lost)].map((part) => ({ action: "exclude-part", part }));
  if (shows("streak")) orders.push({ action: "replace-blade" });
  if (shows("short-feed"))
    orders.push({ action: "set-dose", dose: Math.min(doseSchema.maxValue!, 2 * simulation.settings.dose) });
  orders.push({ action: "resume" });
  const canRecoat = phase === "recoat" && attempt < MAX_STROKES;
  if (canRecoat && (shows("short-feed") || shows("debris"))) orders.push({ action: "recoat" });
  return orders;
}
