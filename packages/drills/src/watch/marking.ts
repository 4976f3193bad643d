import { few, plural, SURFACE_DEFECTS } from "@bedtwin/scene";
import { isCameraFault, type TruthEvent, type TruthKind } from "@bedtwin/synth-data";
import type { Deduction, TraineeAction } from "../api.ts";
import { spreadsAgain, type ShiftOutcome } from "./shift.ts";

const LOST_PART = 40;
/** Shared among the orders that were called for. */
const UNANSWERED = 40;
const LATE = { perLayer: 2, most: 20 };
/** A person needs a few layers to be sure of what truth calls visible, and more before giving up a whole plate. */
const GRACE_LAYERS = { usual: 4, abort: 10 };
/** An order is still reasonable so many layers after its reason has gone. */
const MEMORY_LAYERS = 3;

interface Rule {
  /** What gives reason for the order; anything at all if left out. */
  reasons?: readonly TruthKind[];
  points: number;
  needless: string;
}

/** An exclusion or an abort needs no rule: it is judged by the parts that it loses. */
const RULES: Partial<Record<TraineeAction["action"], Rule>> = {
  pause: { points: 5, needless: "Paused with nothing to see" },
  recoat: { reasons: SURFACE_DEFECTS, points: 5, needless: "Recoated a sound layer" },
  "raise-dose": { reasons: ["short-feed"], points: 15, needless: "Raised the dose with no short feed" },
  "replace-blade": { reasons: ["streak", "hopping"], points: 35, needless: "Replaced a sound blade" },
};

/** Where a trainee's course fell short of the best one. */
export function deductionsOf(yours: ShiftOutcome, best: ShiftOutcome): Deduction[] {
  return [...lostParts(yours, best), ...answers(yours, best), ...needless(yours)];
}

function lostParts({ cost }: ShiftOutcome, best: ShiftOutcome): Deduction[] {
  const lost = best.cost.goodParts - cost.goodParts;
  const why = `Lost ${plural(lost, "part")} that could have been kept.`;
  return lost > 0 ? [{ points: Math.min(100, lost * LOST_PART), why }] : [];
}

function answers({ deeds }: ShiftOutcome, best: ShiftOutcome): Deduction[] {
  // How many presses the dose takes is no test of attention; too few lose parts.
  const firstRaise = best.deeds.find(({ action }) => action === "raise-dose");
  const wanted = best.deeds.filter((deed) => deed.action !== "raise-dose" || deed === firstRaise);
  return wanted.flatMap((want) => {
    const since = beganIn(want, best.truth);
    const answer = deeds.find((deed) => deed.layer >= since && serves(deed, want));
    if (!answer) {
      const why = `Did not ${wording(want)} when the frames called for it, in layer ${want.layer}.`;
      return { points: Math.round(UNANSWERED / wanted.length), why };
    }
    const delay = answer.layer - want.layer;
    const late = delay - GRACE_LAYERS[want.action === "abort" ? "abort" : "usual"];
    const why = `Took ${delay} layers to ${wording(want)}.`;
    return late > 0 ? { points: Math.min(LATE.most, late * LATE.perLayer), why } : [];
  });
}

/** When the trouble behind an order began. A sharp eye may act before truth calls it visible, but not before this. */
function beganIn(want: TraineeAction, truth: readonly TruthEvent[]): number {
  const behind = truth.filter(
    ({ kind, part, firstLayer, lastLayer }) =>
      !isCameraFault(kind) &&
      firstLayer <= want.layer &&
      lastLayer >= want.layer - 1 &&
      (want.action !== "exclude-part" || part === want.part),
  );
  return Math.min(want.layer, ...behind.map(({ firstLayer }) => firstLayer));
}

function serves(deed: TraineeAction, want: TraineeAction): boolean {
  if (want.action === "exclude-part") return deed.action === want.action && deed.part === want.part;
  if (want.action === "recoat") return spreadsAgain(deed) && deed.layer === want.layer;
  return deed.action === want.action || (want.action === "raise-dose" && deed.action === "recoat");
}

function needless({ deeds, truth }: ShiftOutcome): Deduction[] {
  return Object.entries(RULES).flatMap(([action, { reasons, points, needless: what }]) => {
    const hasReason = (layer: number): boolean =>
      truth.some(
        ({ kind, firstLayer, lastLayer }) =>
          (reasons?.includes(kind) ?? true) && firstLayer <= layer && layer <= lastLayer + MEMORY_LAYERS,
      );
    const layers = deeds
      .filter((deed) => deed.action === action && !hasReason(deed.layer))
      .map(({ layer }) => layer);
    const where = `${layers.length === 1 ? "layer" : "layers"} ${few(layers, 4)}`;
    return layers.length > 0 ? { points: points * layers.length, why: `${what}, in ${where}.` } : [];
  });
}

export function wording(deed: TraineeAction): string {
  if (deed.action === "exclude-part") return `exclude part ${deed.part}`;
  return deed.action.replace("-", " the ");
}
