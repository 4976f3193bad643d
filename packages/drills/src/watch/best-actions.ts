import { isDeepStrictEqual } from "node:util";
import type { Scenario } from "@bedtwin/scene";
import { type FaultSpec, isCameraFault, type Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { savingOf, spoilsPart } from "@bedtwin/validation";
import type { DrillOrder, Sign, WatchDebrief } from "../api.ts";
import type { DrillPlate } from "../drill-plate.ts";
import { WatchedBuild, type WatchedOutcome } from "./watched-build.ts";

/** A dose that is far too low takes several presses. */
const MAX_ORDERS_PER_LAYER = 6;

/**
 * Finds what an operator who misses nothing would do. Each remedy that the frames suggest is tried on the same build,
 * and kept only if that build ends better for it. So a harmless defect, or a fault of the camera, calls for nothing.
 */
export async function findBestActions(
  plate: DrillPlate,
  scenario: Scenario<FaultSpec>,
): Promise<Record<"alone" | "best", WatchedOutcome>> {
  const alone = await buildWith(plate, scenario, []);
  const tried: DrillOrder[] = [];
  let remedies: DrillOrder[] = [];
  let best = alone;
  for (;;) {
    const remedy = visible(best.truth)
      .map(remedyFor)
      .find((order) => order && !includes(tried, order));
    if (!remedy) break;
    tried.push(remedy);
    const changed = await buildWith(plate, scenario, [...remedies, remedy]);
    if (isBetter(changed, best)) [best, remedies] = [changed, [...remedies, remedy]];
  }
  // An abort loses all that is unfinished, so it can win only where the tallest parts are lost anyway.
  const topMm = Math.max(...plate.plan.parts.map(({ boundsMm }) => boundsMm[1][2]));
  const tallest = plate.plan.parts.filter(({ boundsMm }) => boundsMm[1][2] === topMm);
  if (tallest.every(({ id }) => best.cost.lostParts.includes(id))) {
    const aborted = await buildWith(plate, scenario, [{ action: "abort" }]);
    if (isBetter(aborted, best)) best = aborted;
  }
  return { alone, best };
}

/** A fault of the build counts before one of the camera, even if it comes later. */
export function firstSignOf({ truth }: WatchedOutcome): WatchDebrief["firstSign"] {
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
async function buildWith(
  plate: DrillPlate,
  scenario: Scenario<FaultSpec>,
  remedies: DrillOrder[],
): Promise<WatchedOutcome> {
  const build = await WatchedBuild.begin(plate, scenario, photographIfUnseen);
  while (!build.isOver) {
    for (let count = 0; count < MAX_ORDERS_PER_LAYER && !build.isOver; count++) {
      const order = remedies.find((remedy) => isCalledFor(remedy, build));
      if (!order) break;
      await build.obey(order);
    }
    if (!build.isOver) await build.next();
  }
  return build.finish();
}

/** The simulation works out what is visible when it draws a frame. That is slow, so it is done only for new events. */
function photographIfUnseen(simulation: Simulation): void {
  const { layer } = simulation.surface;
  const isUnseen = ({ kind, lastLayer, firstVisibleLayer }: TruthEvent): boolean =>
    kind !== "warp" && lastLayer === layer && firstVisibleLayer === null;
  if (simulation.truth().some(isUnseen)) simulation.photograph();
}

function isCalledFor(order: DrillOrder, { simulation }: WatchedBuild): boolean {
  const seen = visible(simulation.truth()).filter(({ kind }) => !isCameraFault(kind));
  if (order.action === "abort") return seen.length > 0;
  const reasons = seen.filter((event) => isDeepStrictEqual(remedyFor(event), order));
  if (order.action === "exclude-part") return reasons.length > 0 && !simulation.excluded.has(order.part);
  const isReason = (kind: string): boolean =>
    reasons.some((reason) => reason.kind === kind && reason.lastLayer === simulation.surface.layer);
  return simulation.labels().marks.some(({ kind }) => isReason(kind));
}

/** Good parts come first, then the hours. */
function isBetter(one: WatchedOutcome, other: WatchedOutcome): boolean {
  const { parts, hours } = savingOf(one.cost, other.cost);
  return parts > 0 || (parts === 0 && hours > 0);
}

function includes(orders: DrillOrder[], order: DrillOrder): boolean {
  return orders.some((each) => isDeepStrictEqual(each, order));
}
