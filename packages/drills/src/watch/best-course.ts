import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "@bedtwin/scene";
import { type FaultSpec, isCameraFault, type Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { savingOf, spoilsPart } from "@bedtwin/validation";
import type { DrillOrder, Sign, WatchDebrief } from "../api.ts";
import type { DrillPlate } from "../drill-plate.ts";
import { Shift, type ShiftOutcome } from "./shift.ts";

/** A dose that is far too low takes several presses. */
const MAX_ORDERS_PER_LAYER = 6;

/**
 * Finds what an operator who misses nothing would do. Each remedy that the frames suggest is tried on the same build,
 * and kept only if that build ends better for it. So a harmless defect, or a fault of the camera, calls for nothing.
 */
export async function findBestCourse(
  stage: DrillPlate,
  scenario: Scenario<FaultSpec>,
): Promise<Record<"alone" | "best", ShiftOutcome>> {
  const alone = await trial(stage, scenario, []);
  const tried: DrillOrder[] = [];
  let habits: DrillOrder[] = [];
  let best = alone;
  for (;;) {
    const remedy = visible(best.truth)
      .map(remedyFor)
      .find((order) => order && !includes(tried, order));
    if (!remedy) break;
    tried.push(remedy);
    const changed = await trial(stage, scenario, [...habits, remedy]);
    if (isBetter(changed, best)) [best, habits] = [changed, [...habits, remedy]];
  }
  // An abort loses all that is unfinished, so it can win only where the tallest parts are lost anyway.
  const topMm = Math.max(...stage.plan.parts.map(({ boundsMm }) => boundsMm[1][2]));
  const tallest = stage.plan.parts.filter(({ boundsMm }) => boundsMm[1][2] === topMm);
  if (tallest.every(({ id }) => best.cost.lostParts.includes(id))) {
    const aborted = await trial(stage, scenario, [{ action: "abort" }]);
    if (isBetter(aborted, best)) best = aborted;
  }
  return { alone, best };
}

/** A fault of the build counts before one of the camera, even if it comes later. */
export function firstSignOf({ truth }: ShiftOutcome): WatchDebrief["firstSign"] {
  const seen = visible(truth);
  const first = seen.find(({ kind }) => !isCameraFault(kind)) ?? seen[0];
  return first ? { sign: first.kind as Sign, layer: first.firstVisibleLayer!, part: first.part } : null;
}

/** The events that a frame has shown, in the order in which they were first seen. */
function visible(truth: readonly TruthEvent[]): TruthEvent[] {
  return truth
    .filter(({ firstVisibleLayer }) => firstVisibleLayer !== null)
    .sort((a, b) => a.firstVisibleLayer! - b.firstVisibleLayer!);
}

function remedyFor(event: TruthEvent): DrillOrder | undefined {
  const { kind, part } = event;
  if (kind === "streak") return { action: "replace-blade" };
  if (kind === "short-feed") return { action: "raise-dose" };
  if (kind === "debris") return { action: "recoat" };
  return spoilsPart(event) ? { action: "exclude-part", part: part! } : undefined;
}

/** The build under an operator who gives each of these orders as soon as the frames call for it. */
async function trial(
  stage: DrillPlate,
  scenario: Scenario<FaultSpec>,
  habits: DrillOrder[],
): Promise<ShiftOutcome> {
  const shift = await Shift.begin(stage, scenario, glance);
  while (!shift.isOver) {
    for (let count = 0; count < MAX_ORDERS_PER_LAYER && !shift.isOver; count++) {
      const order = habits.find((habit) => isCalledFor(habit, shift));
      if (!order) break;
      await shift.obey(order);
    }
    if (!shift.isOver) await shift.next();
  }
  return shift.finish();
}

/** Truth learns what is visible only from a photograph, and one is worth taking only while something is unseen. */
function glance(simulation: Simulation): void {
  const { layer } = simulation.surface;
  const isUnseen = ({ kind, lastLayer, firstVisibleLayer }: TruthEvent): boolean =>
    kind !== "warp" && lastLayer === layer && firstVisibleLayer === null;
  if (simulation.truth().some(isUnseen)) simulation.photograph();
}

function isCalledFor(order: DrillOrder, { simulation }: Shift): boolean {
  const seen = visible(simulation.truth()).filter(({ kind }) => !isCameraFault(kind));
  if (order.action === "abort") return seen.length > 0;
  const cues = seen.filter((event) => isDeepStrictEqual(remedyFor(event), order));
  if (order.action === "exclude-part") return cues.length > 0 && !simulation.excluded.has(order.part);
  const isCue = (kind: string): boolean =>
    cues.some((cue) => cue.kind === kind && cue.lastLayer === simulation.surface.layer);
  return simulation.labels().marks.some(({ kind }) => isCue(kind));
}

/** Good parts come first, then the hours. */
function isBetter(one: ShiftOutcome, other: ShiftOutcome): boolean {
  const { parts, hours } = savingOf(one.cost, other.cost);
  return parts > 0 || (parts === 0 && hours > 0);
}

function includes(orders: DrillOrder[], order: DrillOrder): boolean {
  return orders.some((each) => isDeepStrictEqual(each, order));
}
