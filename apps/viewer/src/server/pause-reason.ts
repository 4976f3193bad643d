import type { IncidentKind, Store, StoredBuild, StoredResult } from "@bedtwin/monitor";
import { ACTIONS } from "@bedtwin/scene";
import type { PauseView } from "./api.ts";

/** The kinds for which the monitor's advice is to exclude the part. */
const PART_KINDS: IncidentKind[] = ["super-elevation", "deviation"];

/** Why a printer is paused, in the light of what its operator has done since. */
export function pauseOf(store: Store, { id, printer }: StoredBuild): PauseView {
  const { reason, excluded, pausedAt } = printer;
  const result = pausedAt && store.result(id, pausedAt);
  if (!result) return { reason, question: null };
  // An operator's own pause, or a monitor that only observes, leaves the printer with another reason.
  if (!reason.startsWith(result.reason)) {
    const isSpreadAgain = result.phase === "recoat" && result.attempt > 1;
    return {
      reason: isSpreadAgain ? `${reason} ${result.reason} ${result.suggestion}`.trim() : reason,
      question: null,
    };
  }
  const exclusion = exclusionText(result, excluded);
  if (exclusion) return { reason: `${exclusion} The printer waits to be resumed.`, question: null };
  const { layer, action, confirm, suggestion } = result;
  return { reason, question: confirm ? { layer, action, reason: result.reason, suggestion } : null };
}

/** Says so, if every part that a frame's gravest incidents are about has been excluded. */
export function exclusionText({ incidents }: StoredResult, excluded: number[]): string | undefined {
  const gravest = ACTIONS.findLast((action) => incidents.some((incident) => incident.action === action));
  const leading = incidents.filter(({ action }) => action === gravest);
  const isSettled = leading.every(
    ({ kind, parts }) =>
      PART_KINDS.includes(kind) && parts.length > 0 && parts.every((id) => excluded.includes(id)),
  );
  const ids = [...new Set(leading.flatMap(({ parts }) => parts))];
  if (!isSettled || ids.length === 0) return undefined;
  return ids.length > 1 ? `Parts ${ids.join(", ")} have been excluded.` : `Part ${ids[0]} has been excluded.`;
}
