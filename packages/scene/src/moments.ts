import { type Moment, PHASES } from "./vocabulary.ts";

/** Negative if `a` comes first in a build. */
export function compareMoments(a: Moment, b: Moment): number {
  return a.layer - b.layer || PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.attempt - b.attempt;
}

export function isSameMoment(a: Moment, b: Moment): boolean {
  return a.layer === b.layer && a.phase === b.phase && a.attempt === b.attempt;
}

/** Only the fields that name the moment of a frame, a verdict or a result. */
export function momentOf({ layer, phase, attempt }: Moment): Moment {
  return { layer, phase, attempt };
}
