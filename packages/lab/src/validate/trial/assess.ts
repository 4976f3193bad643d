import { type Box, type DefectKind, isCameraFault, isDefectKind, type Moment } from "@bedtwin/scene";
import { linkFaultsOf } from "@bedtwin/sim-printer";
import { Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { costOf, type Saving, savingOf } from "../../cost.ts";
import { catches, type Claim } from "../../run/finding.ts";
import { warningBefore } from "../../run/score.ts";
import type { Answer } from "./answer.ts";
import { PAUSE_HOURS } from "./operator.ts";
import type { Trial } from "./rig.ts";
import { layersIn, type Tallies, talliesOf } from "./tallies.ts";

/** A defect that really occurred, and what the monitor made of it. */
export interface FaultResult extends Pick<
  TruthEvent,
  "firstLayer" | "lastLayer" | "firstVisibleLayer" | "box"
> {
  kind: DefectKind;
  /** When it began: the width of a streak or of a band of ripples, or else the diameter of a disc of its area. */
  sizeMm: number;
  /** The same when it was largest. */
  peakMm: number;
  caughtLayer: number | null;
  /** A frame that caught it asked for more than `continue`. */
  alarmed: boolean;
}

/** A frame in which the monitor paused or alarmed without cause, or only listed something that was not there. */
export interface Slip extends Moment, Pick<Answer, "reason"> {
  type: "false-pause" | "false-alarm" | "false-finding";
  /** The first that was false, if the monitor named any. */
  finding?: Pick<Claim, "kind" | "box">;
}

/** All that a campaign keeps of one build under one monitor. */
export interface Assessment {
  layers: number;
  /** The build had no defect and no warp. */
  isGood: boolean;
  /** The camera and the link were sound throughout. */
  isUndisturbed: boolean;
  faults: FaultResult[];
  /** The first of each part, in the same build with no monitor. */
  collisions: { layer: number; box: Box; warningLayers: number | null }[];
  falseAlarmLayers: number;
  falsePauseLayers: number;
  /** The first of each type and kind. */
  slips: Slip[];
  tallies: Tallies;
  saved: Saving;
}

/** A fault is reported in time if it is within this many layers, and a collision if it is this many ahead. */
export const TIMELY_LAYERS = 2;
export const AHEAD_LAYERS = 5;

export function assess({ simulation, answers, layerCount }: Trial): Assessment {
  const layers = simulation.layersBuilt;
  const truth = simulation.truth();
  const claims = answers.flatMap(({ findings }) => findings);
  // The monitor may learn of a lost frame only from the next one.
  const linkFaults = linkFaultsOf(simulation.scenario, simulation.plan.layerCount);
  const cutLayers = new Set(linkFaults.flatMap(({ layer }) => [layer, layer + 1]));
  const slips = answers.flatMap((answer) => slipOf(answer, truth, cutLayers) ?? []);

  const unmonitored = buildUnmonitored(simulation, layerCount);
  const collisions = unmonitored.truth().filter(({ kind }) => kind === "collision");
  const saved = savingOf(costOf(simulation, layerCount), costOf(unmonitored, layerCount));
  saved.hours -= PAUSE_HOURS * answers.filter(({ paused }) => paused).length;

  return {
    layers,
    isGood: truth.every(({ kind }) => isCameraFault(kind)),
    isUndisturbed: linkFaults.length === 0 && !truth.some(({ kind }) => isCameraFault(kind)),
    faults: truth.flatMap((event) => faultResult(event, claims, layers) ?? []),
    collisions: firstOfEach(collisions, ({ part }) => part).map((event) => ({
      layer: event.firstLayer,
      box: event.box,
      warningLayers: warningBefore(event, truth, claims),
    })),
    falseAlarmLayers: layersIn(slips.filter(({ type }) => type !== "false-finding")),
    falsePauseLayers: layersIn(slips.filter(({ type }) => type === "false-pause")),
    slips: firstOfEach(slips, ({ type, finding }) => `${type} ${finding?.kind}`),
    tallies: talliesOf(answers, truth, cutLayers),
    saved,
  };
}

/** With nobody to look, no frame is drawn, so this costs little. */
function buildUnmonitored({ scenario, plan }: Simulation, layerCount: number): Simulation {
  const simulation = new Simulation(scenario, plan);
  while (!simulation.outcome && simulation.layersBuilt < layerCount) {
    simulation.recoat();
    if (!simulation.outcome) simulation.expose();
  }
  return simulation;
}

/** A fault that shows only in the build's last layers is left out, caught or not: its time was not yet up. */
function faultResult(event: TruthEvent, claims: Claim[], layers: number): FaultResult | undefined {
  const { kind, firstLayer, lastLayer, firstVisibleLayer, box } = event;
  const isCutShort = lastLayer >= layers && (firstVisibleLayer ?? firstLayer) + TIMELY_LAYERS > layers;
  if (!isDefectKind(kind) || isCutShort) return undefined;
  const catching = claims.filter((claim) => catches(claim, event));
  const sizeOf = (areaMm2: number): number =>
    kind === "streak" || kind === "hopping" ? event.sizeMm : 2 * Math.sqrt(areaMm2 / Math.PI);
  return {
    kind,
    firstLayer,
    lastLayer,
    firstVisibleLayer,
    box,
    sizeMm: sizeOf(event.firstAreaMm2),
    peakMm: sizeOf(event.areaMm2),
    caughtLayer: catching.at(0)?.layer ?? null,
    alarmed: catching.some(({ action }) => action !== "continue"),
  };
}

/** An alarm that names nothing catches nothing, but is not false while anything at all is wrong. */
function slipOf(answer: Answer, truth: TruthEvent[], cutLayers: Set<number>): Slip | undefined {
  const { layer, phase, attempt, action, reason, findings, paused } = answer;
  const present = truth.filter(({ firstLayer, lastLayer }) => firstLayer <= layer && layer <= lastLayer);
  const wrong = findings.filter((finding) => !present.some((event) => catches(finding, event)));
  const hasCause =
    findings.length > 0 ? wrong.length < findings.length : present.length > 0 || cutLayers.has(layer);
  const isFalseAlarm = action !== "continue" && !hasCause;
  if (!isFalseAlarm && wrong.length === 0) return undefined;
  const type = !isFalseAlarm ? "false-finding" : paused ? "false-pause" : "false-alarm";
  return {
    type,
    layer,
    phase,
    attempt,
    reason,
    finding: wrong[0] && { kind: wrong[0].kind, box: wrong[0].box },
  };
}

export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** Layers from the first in which a fault was visible to the first that caught it; Infinity if none did. */
export function delayOf({ caughtLayer, firstVisibleLayer }: FaultResult): number {
  return Math.max(0, (caughtLayer ?? Infinity) - firstVisibleLayer!);
}

export function visibleFaults({ faults }: Assessment): FaultResult[] {
  return faults.filter(({ firstVisibleLayer }) => firstVisibleLayer !== null);
}
