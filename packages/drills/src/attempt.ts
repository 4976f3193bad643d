import { InputError } from "@bedtwin/scene";
import type { Debrief, Deduction, TraineeInput, AttemptStart, AttemptTurn } from "./api.ts";

const PASS_MARK = 70;

/** One trainee's attempt at a drill. It takes one call at a time. */
export interface Attempt {
  open(): Promise<AttemptStart>;
  move(move: TraineeInput): Promise<AttemptTurn>;
  /** Refused until a turn has said that the attempt is over. */
  debrief(): Promise<Debrief>;
}

export function scoreOfDeductions(deductions: Deduction[]): Pick<Debrief, "score" | "passed" | "deductions"> {
  const score = Math.max(0, Math.round(deductions.reduce((left, { points }) => left - points, 100)));
  return { score, passed: score >= PASS_MARK, deductions };
}

export function outOfTurn(why: string): InputError {
  return new InputError("out-of-turn", why);
}

export const OVER = "This attempt has ended.";
export const NOT_OVER = "The debrief comes once the attempt has ended.";
