import { join } from "node:path";
import { DEFECT_KINDS, type DefectKind, sumBy } from "@bedtwin/scene";
import { type Difference, differencesOf } from "./comparison/differences.ts";
import { newFalseAlarms, newlyMissed } from "./comparison/new-mistakes.ts";
import { type Regression, regressionOf } from "./comparison/regression.ts";
import type { SavedResult } from "./comparison/saved-result.ts";
import { type CriterionResult, checksOf, regressionCheck } from "./criteria.ts";
import { type PodCurve, podCurvesOf } from "./pod-curves.ts";
import type { Campaign } from "./definition/read.ts";
import { measureAll, type Measured } from "./estimates.ts";
import { buildsDigest } from "./digest.ts";
import { FAULT_MEASURES } from "./measures/faults.ts";
import { MEASURE_NAMES, type MeasureName } from "./measures/measures.ts";
import { type Mistake, mistakesOf, worstFirst } from "./mistakes.ts";
import { replayCommand } from "./replay.ts";
import { type BuildOutcome, type BuildResult, type FailedBuild, isFinished, withKind } from "./result.ts";
import { type MonitorChoice, monitorName } from "../monitors/choice.ts";

type Measures = Record<MeasureName, Measured>;

/** A mistake, with its build and the means to see it again. */
export interface Miss extends Mistake, Pick<BuildResult, "sweep" | "number" | "setting"> {
  /** The scenario, named from the campaign's folder. */
  file: string;
  replay: string;
}

/** What a campaign showed of one monitor. Builds that it did not see through are in no measure. */
export interface MonitorSummary {
  monitor: string;
  passed: boolean;
  builds: number;
  layers: number;
  falsePauses: number;
  falseAlarms: number;
  layerAccuracy: number | null;
  criteria: CriterionResult[];
  measures: Measures;
  sweeps: { name: string; builds: number; layers: number; measures: Measures }[];
  kinds: { kind: DefectKind; measures: Pick<Measures, keyof typeof FAULT_MEASURES> }[];
  curves: PodCurve[];
  /** The worst first, and no more than 500. */
  misses: Miss[];
  failures: FailedBuild[];
}

/** The second monitor, and how the first differs from it in the builds that both saw through. */
export interface Comparison extends MonitorSummary {
  pairs: number;
  differences: Difference[];
  regression: Regression;
  /** Visible faults that the second monitor found and the first did not. The worst first, and no more than 500. */
  newlyMissed: Miss[];
  /** Likewise, the first monitor's false alarms and pauses that the second did not raise. */
  newFalseAlarms: Miss[];
}

export interface Validation extends MonitorSummary {
  campaign: string;
  seed: number;
  /** It has no part in `passed`, unless the campaign was run with `failIfWorse`. */
  against?: Comparison;
  /** With `results`, what a later campaign needs to compare itself with this one. */
  buildsDigest: string;
  results: BuildOutcome[];
}

export interface ComparisonOptions {
  /** In place of a second monitor. */
  saved?: SavedResult;
  /** Adds the criterion that the first monitor is not significantly worse than the second. */
  failIfWorse?: boolean;
}

const MOST_MISSES = 500;

/** `outcomes` has a row for each build, with an entry for each monitor. */
export function summarise(
  campaign: Campaign,
  monitors: MonitorChoice[],
  outcomes: BuildOutcome[][],
  folder: string,
  { saved, failIfWorse }: ComparisonOptions = {},
): Validation {
  const [{ summary, results }, second = saved] = monitors.map((choice, at) => {
    const own = outcomes.map((row) => row[at]);
    return { summary: summaryOf(campaign, choice, own, folder), results: own };
  });
  const { name, seed } = campaign;
  const validation = { campaign: name, seed, ...summary, buildsDigest: buildsDigest(campaign), results };
  if (!second) return validation;

  const pairs = results
    .map((result, at) => [result, second.results[at]])
    .filter((pair): pair is BuildResult[] => pair.every(isFinished));
  const listed = (find: typeof newlyMissed): Miss[] =>
    worstOf(pairs.flatMap(([build, other]) => missesOf(find(build, other), build, monitors[0], folder)));
  const against: Comparison = {
    ...second.summary,
    pairs: pairs.length,
    differences: differencesOf(pairs),
    regression: regressionOf(campaign, pairs),
    newlyMissed: listed(newlyMissed),
    newFalseAlarms: listed(newFalseAlarms),
  };
  const criteria = failIfWorse ? [...summary.criteria, regressionCheck(against)] : summary.criteria;
  return { ...validation, passed: criteria.every(({ passed }) => passed), criteria, against };
}

function summaryOf(
  campaign: Campaign,
  choice: MonitorChoice,
  outcomes: BuildOutcome[],
  folder: string,
): MonitorSummary {
  const builds = outcomes.filter(isFinished);
  const criteria = checksOf(campaign, outcomes);
  const extentOf = (some: BuildResult[]): Pick<MonitorSummary, "builds" | "layers" | "measures"> => ({
    builds: some.length,
    layers: sumBy(some, ({ layers }) => layers),
    measures: measureAll(MEASURE_NAMES, some),
  });
  const { measures, ...extent } = extentOf(builds);
  const faultMeasures = Object.keys(FAULT_MEASURES) as (keyof typeof FAULT_MEASURES)[];
  return {
    monitor: monitorName(choice),
    passed: criteria.every(({ passed }) => passed),
    ...extent,
    falsePauses: measures.falsePausesPer1000.count,
    falseAlarms: measures.falseAlarmsPer1000.count,
    layerAccuracy: measures.layerAccuracy.value,
    criteria,
    measures,
    sweeps: campaign.sweeps.map(({ name }) => ({
      name,
      ...extentOf(builds.filter(({ sweep }) => sweep === name)),
    })),
    kinds: DEFECT_KINDS.map((kind) => ({
      kind,
      measures: measureAll(faultMeasures, withKind(builds, kind)),
    })).filter((row) => row.measures.incidentRecall.of > 0),
    curves: podCurvesOf(builds),
    misses: worstOf(builds.flatMap((build) => missesOf(mistakesOf(build), build, choice, folder))),
    failures: outcomes.filter((outcome): outcome is FailedBuild => !isFinished(outcome)),
  };
}

function missesOf(mistakes: Mistake[], build: BuildResult, choice: MonitorChoice, folder: string): Miss[] {
  const { sweep, number, setting, file } = build;
  return mistakes.map((mistake) => {
    const replay = replayCommand(join(folder, file!), mistake.layer, choice);
    return { ...mistake, sweep, number, setting, file: file!, replay };
  });
}

function worstOf(misses: Miss[]): Miss[] {
  return worstFirst(misses).slice(0, MOST_MISSES);
}
