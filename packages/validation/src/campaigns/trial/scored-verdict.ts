import {
  type Action,
  isDefectKind,
  mapSpans,
  type Moment,
  NOTHING,
  type Overlap,
  overlapOf,
  subtractSpans,
  SUPPORT,
  uniteSpans,
  type Verdict,
} from "@bedtwin/scene";
import type { Labels } from "@bedtwin/synth-data";
import type { ReportedFinding } from "../../score/finding.ts";

/** A verdict as the printer received it. Its masks are compared with the bed at once, and not kept. */
export interface ScoredVerdict extends Moment {
  action: Action;
  reason: string;
  judged: boolean;
  findings: ReportedFinding[];
  /** The machine stopped for it, as it also does when it is asked to recoat without end. */
  paused: boolean;
  waitedMs: number;
  hasMasks: boolean;
  metal: Overlap;
  defects: Overlap;
}

export function scoreVerdict(
  verdict: Verdict,
  { melted, marks }: Labels,
  paused: boolean,
  waitedMs: number,
): ScoredVerdict {
  const { layer, phase, attempt, action, reason, seen } = verdict;
  const { judged = true, findings = [], metal = NOTHING, defects = NOTHING } = seen ?? {};
  // Supports may be marked as metal or not.
  const supports = mapSpans(melted, (value) => value & SUPPORT);
  const spoiled = uniteSpans(marks.filter(({ kind }) => isDefectKind(kind)).map(({ spans }) => spans));
  return {
    layer,
    phase,
    attempt,
    action,
    reason,
    judged,
    findings: findings.map(({ kind, box }) => ({ kind, box, layer, action })),
    paused,
    waitedMs,
    hasMasks: metal.length + defects.length > 0,
    metal: overlapOf(subtractSpans(metal, supports), subtractSpans(melted, supports)),
    defects: overlapOf(defects, spoiled),
  };
}
