import { NOTHING, uniteSpans, type Verdict } from "@bedtwin/scene";
import type { FrameResult } from "../result.ts";
import type { StoredResult } from "../store/records.ts";

const QUESTIONS = {
  continue: "",
  alarm: "Resume once you have looked.",
  recoat: "If you agree, do so and resume; if not, just resume.",
  pause: "Resume if you disagree.",
};

/**
 * The reason is all that a printer shows its operator, so it carries the suggestion. An action that wants confirming
 * is not taken: the printer is held, and the operator takes it or resumes.
 */
export function printerVerdictOf(build: string, result: FrameResult | StoredResult): Verdict {
  const { layer, phase, attempt, action, suggestion, confirm } = result;
  const question = confirm ? QUESTIONS[action] : "";
  const reason = [result.reason, suggestion, question].filter(Boolean).join(" ");
  // A result from the store comes without its masks.
  const isWhole = "observed" in result;
  const seen = {
    judged: result.judged,
    findings: result.defects.map(({ kind, box }) => ({ kind, box })),
    metal: isWhole ? result.observed : NOTHING,
    defects: uniteSpans(isWhole ? result.defects.map(({ spans }) => spans) : []),
  };
  return { build, layer, phase, attempt, action: question ? "pause" : action, reason, seen };
}
