import { type Box, isDefectKind, type Moment } from "@bedtwin/scene";
import { linkFaultsOf } from "@bedtwin/sim-printer";
import { isCameraFault, type TruthEvent, type TruthKind } from "@bedtwin/synth-data";
import { costOf, type Saving, savingOf } from "../cost.ts";
import { catches, type ReportedFinding, liesOn } from "../run/finding.ts";
import { warningBefore } from "../run/score.ts";
import { talliesOf } from "./measures/measures.ts";
import type { RatioTerms } from "./ratios.ts";
import type { Answer } from "./trial/answer.ts";
import { type FaultResult, faultResult } from "./trial/faults.ts";
import { framesOf, layersIn } from "./trial/frames.ts";
import { PAUSE_HOURS } from "./trial/operator.ts";
import type { BuildTrial } from "./trial/test-printer.ts";
import { buildUnmonitored, truthOf } from "./trial/truth.ts";

/** The gravest first. */
const MISJUDGEMENTS = ["false-pause", "false-alarm", "false-finding"] as const;

/** A frame in which the monitor paused or alarmed without cause, or only listed something that was not there. */
export interface MisjudgedFrame extends Moment, Pick<Answer, "reason"> {
  type: (typeof MISJUDGEMENTS)[number];
  /** The first that was false, if the monitor named any, and the defect that lay there, if one did. */
  finding?: Pick<ReportedFinding, "kind" | "box"> & { actual?: TruthKind };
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
  /** The gravest of each kind. */
  slips: MisjudgedFrame[];
  /** By name, of the measures that read frames. */
  tallies: Record<string, RatioTerms>;
  saved: Saving;
}

export function assess(trial: BuildTrial): Assessment {
  const { simulation, answers, layerCount } = trial;
  const layers = simulation.layersBuilt;
  const truth = truthOf(trial);
  const claims = answers.flatMap(({ findings }) => findings);
  // The monitor may learn of a lost frame only from the next one.
  const linkFaults = linkFaultsOf(simulation.scenario, simulation.plan.layerCount);
  const cutLayers = new Set(linkFaults.flatMap(({ layer }) => [layer, layer + 1]));
  const slips = answers.flatMap((answer) => misjudgementOf(answer, truth, cutLayers) ?? []);

  const unmonitored = buildUnmonitored(trial);
  const collisions = unmonitored.truth().filter(({ kind }) => kind === "collision");
  const saved = savingOf(costOf(simulation, layerCount), costOf(unmonitored, layerCount));
  saved.hours -= PAUSE_HOURS * answers.filter(({ paused }) => paused).length;

  return {
    layers,
    isGood: truth.every(({ kind }) => isCameraFault(kind)),
    isUndisturbed: linkFaults.length === 0 && !truth.some(({ kind }) => isCameraFault(kind)),
    faults: truth.flatMap((event) => faultResult(event, claims, simulation) ?? []),
    collisions: firstOfEach(collisions, ({ part }) => part).map((event) => ({
      layer: event.firstLayer,
      box: event.box,
      warningLayers: warningBefore(event, truth, claims),
    })),
    falseAlarmLayers: layersIn(slips.filter(({ type }) => type !== "false-finding")),
    falsePauseLayers: layersIn(slips.filter(({ type }) => type === "false-pause")),
    slips: firstOfEach(
      MISJUDGEMENTS.flatMap((type) => slips.filter((slip) => slip.type === type)),
      ({ finding }) => finding?.kind,
    ),
    tallies: talliesOf(framesOf(answers, truth, cutLayers)),
    saved,
  };
}

/** An alarm that names nothing catches nothing, but is not false while anything at all is wrong. */
function misjudgementOf(
  answer: Answer,
  truth: TruthEvent[],
  cutLayers: Set<number>,
): MisjudgedFrame | undefined {
  const { layer, phase, attempt, action, reason, findings, paused } = answer;
  const present = truth.filter(({ firstLayer, lastLayer }) => firstLayer <= layer && layer <= lastLayer);
  const wrong = findings.filter((finding) => !present.some((event) => catches(finding, event)));
  const hasCause =
    findings.length > 0 ? wrong.length < findings.length : present.length > 0 || cutLayers.has(layer);
  const isFalseAlarm = action !== "continue" && !hasCause;
  if (!isFalseAlarm && wrong.length === 0) return undefined;
  const type = !isFalseAlarm ? "false-finding" : paused ? "false-pause" : "false-alarm";
  const [first] = wrong;
  const actual = first && present.find((event) => isDefectKind(event.kind) && liesOn(first, event))?.kind;
  return {
    type,
    layer,
    phase,
    attempt,
    reason,
    finding: first && { kind: first.kind, box: first.box, actual },
  };
}

export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
