import { few, plural, SURFACE_DEFECTS } from "@bedtwin/scene";
import { isCameraFault, type TruthEvent, type TruthKind } from "@bedtwin/synth-data";
import type { Deduction, TraineeAction } from "../api.ts";
import { spreadsAgain, type WatchedOutcome } from "./watched-build.ts";

const LOST_PART_POINTS = 40;
/** Shared among the actions that were needed. */
const MISSED_POINTS = 40;
const LATE_POINTS = { perLayer: 2, most: 20 };
/** A person needs a few layers to be sure of a defect that is just visible, and more before giving up a whole plate. */
const GRACE_LAYERS = { usual: 4, abort: 10 };
/** An order is still reasonable so many layers after its reason has gone. */
const MEMORY_LAYERS = 3;

interface NeedlessRule {
  /** The faults that justify the order; any fault if left out. */
  reasons?: readonly TruthKind[];
  points: number;
  text: string;
}

/** An exclusion or an abort needs no rule: it is judged by the parts that it loses. */
const NEEDLESS: Partial<Record<TraineeAction["action"], NeedlessRule>> = {
  pause: { points: 5, text: "Paused with nothing to see" },
  recoat: { reasons: SURFACE_DEFECTS, points: 5, text: "Recoated a layer with no defect" },
  "raise-dose": { reasons: ["short-feed"], points: 15, text: "Raised the dose with no short feed" },
  "replace-blade": { reasons: ["streak", "hopping"], points: 35, text: "Replaced an undamaged blade" },
};

/** Where a trainee's actions fell short of the best ones. */
export function deductionsOf(yours: WatchedOutcome, best: WatchedOutcome): Deduction[] {
  return [...lostParts(yours, best), ...missedOrLate(yours, best), ...needless(yours)];
}

function lostParts({ cost }: WatchedOutcome, best: WatchedOutcome): Deduction[] {
  const lost = best.cost.goodParts - cost.goodParts;
  const why = `Lost ${plural(lost, "part")} that could have been kept.`;
  return lost > 0 ? [{ points: Math.min(100, lost * LOST_PART_POINTS), why }] : [];
}

function missedOrLate(yours: WatchedOutcome, best: WatchedOutcome): Deduction[] {
  // Only the first dose increase is scored for timing. Too few increases lose parts, which has its own deduction.
  const firstRaise = best.actions.find(({ action }) => action === "raise-dose");
  const needed = best.actions.filter((each) => each.action !== "raise-dose" || each === firstRaise);
  return needed.flatMap((expected) => {
    const onset = onsetOf(expected, best.truth);
    const matching = yours.actions.filter(
      (given) => hasSameEffect(given, expected) || (given === yours.stoppedBy && expected === best.stoppedBy),
    );
    const answer = matching.find(({ layer }) => layer >= onset);
    if (!answer) {
      const why = missedText(expected, onset, matching.at(-1), yours.actions.at(-1));
      return { points: Math.round(MISSED_POINTS / needed.length), why };
    }
    const delay = answer.layer - expected.layer;
    const late = delay - GRACE_LAYERS[expected.action === "abort" ? "abort" : "usual"];
    const why = `Took ${delay} layers to ${orderText(answer)}.`;
    return late > 0 ? { points: Math.min(LATE_POINTS.most, late * LATE_POINTS.perLayer), why } : [];
  });
}

function missedText(
  expected: TraineeAction,
  onset: number,
  early?: TraineeAction,
  last?: TraineeAction,
): string {
  if (early)
    return `Chose to ${orderText(early)} in layer ${early.layer}, before the fault began in layer ${onset}.`;
  if (last?.action === "abort" && last.layer < expected.layer)
    return `Aborted in layer ${last.layer}, when the best action was to ${orderText(expected)} in layer ${expected.layer}.`;
  return `Did not ${orderText(expected)} when it was needed, in layer ${expected.layer}.`;
}

/** When the fault behind an order began. A trainee may spot it before it counts as visible, but not before this. */
function onsetOf(expected: TraineeAction, truth: readonly TruthEvent[]): number {
  const behind = truth.filter(
    ({ kind, part, firstLayer, lastLayer }) =>
      !isCameraFault(kind) &&
      firstLayer <= expected.layer &&
      lastLayer >= expected.layer - 1 &&
      (expected.action !== "exclude-part" || part === expected.part),
  );
  return Math.min(expected.layer, ...behind.map(({ firstLayer }) => firstLayer));
}

function hasSameEffect(given: TraineeAction, expected: TraineeAction): boolean {
  if (expected.action === "exclude-part")
    return given.action === expected.action && given.part === expected.part;
  if (expected.action === "recoat") return spreadsAgain(given) && given.layer === expected.layer;
  return given.action === expected.action || (expected.action === "raise-dose" && given.action === "recoat");
}

function needless({ actions, truth }: WatchedOutcome): Deduction[] {
  return Object.entries(NEEDLESS).flatMap(([action, { reasons, points, text }]) => {
    const hasReason = (layer: number): boolean =>
      truth.some(
        ({ kind, firstLayer, lastLayer }) =>
          (reasons?.includes(kind) ?? true) && firstLayer <= layer && layer <= lastLayer + MEMORY_LAYERS,
      );
    const layers = actions
      .filter((given) => given.action === action && !hasReason(given.layer))
      .map(({ layer }) => layer);
    const where = `${layers.length === 1 ? "layer" : "layers"} ${few(layers, 4)}`;
    return layers.length > 0 ? { points: points * layers.length, why: `${text}, in ${where}.` } : [];
  });
}

/** Such as "raise the dose". */
export function orderText(order: TraineeAction): string {
  if (order.action === "exclude-part") return `exclude part ${order.part}`;
  return order.action.replace("-", " the ");
}
