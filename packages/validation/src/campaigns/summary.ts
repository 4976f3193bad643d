import { join } from "node:path";
import { DEFECT_KINDS, type DefectKind, sumBy } from "@bedtwin/scene";
import { type CriterionResult, checksOf } from "./criteria.ts";
import { type PodCurve, curvesOf } from "./curves.ts";
import type { Campaign } from "./definition/read.ts";
import { compare, type Figures, measureAll, type Measured } from "./estimates.ts";
import { FAULT_MEASURES } from "./measures/faults.ts";
import { MEASURE_NAMES, type MeasureName, MEASURES } from "./measures/measures.ts";
import { type Mistake, mistakesOf, worstFirst } from "./mistakes.ts";
import type { PairedTest } from "./ratios.ts";
import { replayCommand } from "./replay.ts";
import { type BuildOutcome, type BuildResult, type FailedBuild, isFinished, withKind } from "./result.ts";
import { type MonitorChoice, nameOf } from "../monitors/choice.ts";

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

/** The first monitor's measure less the second's, over the builds that both saw through. */
export interface Difference extends Figures, Pick<PairedTest, "p" | "test"> {
  measure: MeasureName;
  /** Adjusted by Holm's method, since so many measures are tested. */
  adjustedP: number;
  /** Null unless `adjustedP` is under 0.05. */
  better: "first" | "second" | null;
}

export interface Validation extends MonitorSummary {
  campaign: string;
  seed: number;
  /** The second monitor. It has no part in `passed`. */
  against?: MonitorSummary & { pairs: number; differences: Difference[] };
}

const MOST_MISSES = 500;
const SIGNIFICANT = 0.05;

/** `outcomes` has a row for each build, with an entry for each monitor. */
export function summarise(
  campaign: Campaign,
  monitors: MonitorChoice[],
  outcomes: BuildOutcome[][],
  folder: string,
): Validation {
  const [first, second] = monitors.map((choice, at) =>
    standingOf(
      campaign,
      choice,
      outcomes.map((row) => row[at]),
      folder,
    ),
  );
  const pairs = outcomes.filter((row): row is BuildResult[] => row.every(isFinished));
  const against = second && { ...second, pairs: pairs.length, differences: differencesOf(pairs) };
  return { campaign: campaign.name, seed: campaign.seed, ...first, against };
}

function standingOf(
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
  const misses = builds.flatMap((build) => {
    const { sweep, number, setting, file } = build;
    return mistakesOf(build).map((mistake) => {
      const replay = replayCommand(join(folder, file!), mistake.layer, choice);
      return { ...mistake, sweep, number, setting, file: file!, replay };
    });
  });
  return {
    monitor: nameOf(choice),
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
    curves: curvesOf(builds),
    misses: worstFirst(misses).slice(0, MOST_MISSES),
    failures: outcomes.filter((outcome): outcome is FailedBuild => !isFinished(outcome)),
  };
}

function differencesOf(pairs: BuildResult[][]): Difference[] {
  const tests = MEASURE_NAMES.flatMap((measure) => {
    const compared = compare(measure, pairs);
    return compared ? { measure, ...compared } : [];
  });
  const ascending = tests.map(({ p }) => p).sort((a, b) => a - b);
  return tests.map((test) => {
    const steps = ascending.map((p, rank) => (p <= test.p ? p * (tests.length - rank) : 0));
    const adjustedP = Math.min(1, Math.max(...steps));
    const isFirstBetter = test.value! < 0 === Boolean(MEASURES[test.measure].lowerIsBetter);
    return {
      ...test,
      adjustedP,
      better: adjustedP >= SIGNIFICANT ? null : isFirstBetter ? "first" : "second",
    };
  });
}
