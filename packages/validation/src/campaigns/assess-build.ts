import { type Box, type Moment } from "@bedtwin/scene";
import { linkFaultsOf } from "@bedtwin/sim-printer";
import { isCameraFault } from "@bedtwin/synth-data";
import { costOf, type Saving, savingOf } from "../cost.ts";
import { runsOf } from "../score/incidents.ts";
import { distinctLayers, type Misjudgement, Scorer } from "../score/score.ts";
import { talliesOf } from "./measures/measures.ts";
import type { RatioTerms } from "./ratios.ts";
import type { ScoredVerdict } from "./trial/scored-verdict.ts";
import { type FaultResult, faultResult } from "./trial/faults.ts";
import { PAUSE_HOURS } from "./trial/operator.ts";
import type { BuildTrial } from "./trial/test-printer.ts";
import { buildUnmonitored, truthOf } from "./trial/truth.ts";

/** The gravest first. */
export const MISJUDGEMENTS = ["false-pause", "false-alarm", "false-finding"] as const;

/** The first frame of a run of layers in which the monitor paused or alarmed without cause, or listed what was not there. */
export interface MisjudgedRun extends Moment, Pick<ScoredVerdict, "reason">, Pick<Misjudgement, "finding"> {
  type: (typeof MISJUDGEMENTS)[number];
  lastLayer: number;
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
  misjudged: MisjudgedRun[];
  /** By name, of the measures that read frames. */
  tallies: Record<string, RatioTerms>;
  saved: Saving;
}

export function assessBuild(trial: BuildTrial): Assessment {
  const { simulation, answers, layerCount } = trial;
  const layers = simulation.layersBuilt;
  const truth = truthOf(trial);
  const linkFaults = linkFaultsOf(simulation.scenario, simulation.plan.layerCount);
  const scorer = new Scorer(
    truth,
    answers.flatMap(({ findings }) => findings),
    linkFaults,
  );
  const misjudged = answers.flatMap((answer): Omit<MisjudgedRun, "lastLayer">[] => {
    const { layer, phase, attempt, reason, paused } = answer;
    const wrong = scorer.misjudgement(answer);
    if (!wrong) return [];
    const type = !wrong.isFalseAlarm ? "false-finding" : paused ? "false-pause" : "false-alarm";
    return [{ type, layer, phase, attempt, reason, finding: wrong.finding }];
  });

  const unmonitored = buildUnmonitored(trial);
  const collisions = unmonitored.truth().filter(({ kind }) => kind === "collision");
  const saved = savingOf(costOf(simulation, layerCount), costOf(unmonitored, layerCount));
  saved.hours -= PAUSE_HOURS * answers.filter(({ paused }) => paused).length;

  return {
    layers,
    isGood: truth.every(({ kind }) => isCameraFault(kind)),
    isUndisturbed: linkFaults.length === 0 && !truth.some(({ kind }) => isCameraFault(kind)),
    faults: truth.flatMap((event) => faultResult(event, scorer, simulation) ?? []),
    collisions: firstOfEach(collisions, ({ part }) => part).map((event) => ({
      layer: event.firstLayer,
      box: event.box,
      warningLayers: scorer.warningBefore(event),
    })),
    falseAlarmLayers: distinctLayers(misjudged.filter(({ type }) => type !== "false-finding")).size,
    falsePauseLayers: distinctLayers(misjudged.filter(({ type }) => type === "false-pause")).size,
    misjudged: runsOf(misjudged, ({ type, finding }) => `${type} ${finding?.kind}`).map((run) => ({
      ...run[0],
      lastLayer: run.at(-1)!.layer,
    })),
    tallies: talliesOf({ answers, scorer, layers: scorer.layers(answers) }),
    saved,
  };
}

export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
