import { compareMoments, type Moment, type Phase, PHASES } from "@bedtwin/scene";

/** A counter that jumps by millions must not fill the store. */
const MAX_GAP_LAYERS = 1000;

/** The frames that should have come between two, from a source that photographs these phases. */
export function momentsBetween(first: Moment, last: Moment, phases: readonly Phase[]): Moment[] {
  const between: Moment[] = [];
  // An exposure bears the attempt of its last recoat, so an earlier attempt is not missing.
  const end = { ...last, attempt: 1 };
  for (let layer = first.layer; layer <= Math.min(last.layer, first.layer + MAX_GAP_LAYERS); layer++) {
    for (const phase of PHASES.filter((each) => phases.includes(each))) {
      const moment = { layer, phase, attempt: 1 };
      if (compareMoments(first, moment) < 0 && compareMoments(moment, end) < 0) between.push(moment);
    }
  }
  return between;
}
