// Whether the first monitor is worse than the second: the question that `--fail-if-worse` asks.
import { signFlipTest } from "../../statistics/index.ts";
import type { Campaign } from "../definition/read.ts";
import { measure } from "../estimates.ts";
import { MEASURE_NAMES, type MeasureName, MEASURES, tallyOf } from "../measures/measures.ts";
import { sumOf } from "../ratios.ts";
import type { BuildResult } from "../result.ts";
import { SIGNIFICANT } from "./differences.ts";

/** These are tested in every campaign, beside those that its criteria name. Times vary with the computer's load. */
const ALWAYS_TESTED: MeasureName[] = [
  "incidentRecall",
  "alarmed",
  "warnedFiveAhead",
  "falseAlarmsPer1000",
  "falsePausesPer1000",
];

/** With fewer builds, even all of them falling one way is not significant. */
export const LEAST_DIFFERING_BUILDS = Math.ceil(-Math.log2(SIGNIFICANT));

/** A measure in which the first monitor did worse. */
export interface Decline {
  measure: MeasureName;
  first: number;
  second: number;
  differingBuilds: number;
  /** Of the one-sided sign-flip test by build, allowing for all the measures that were tested. */
  p: number;
  isSignificant: boolean;
}

export interface Regression {
  /** `too-small` if a measure declined in too few builds for any test to tell, or the campaign has too few. */
  verdict: "worse" | "too-small" | "not-worse";
  tested: MeasureName[];
  declines: Decline[];
}

export function regressionOf({ pass }: Campaign, pairs: BuildResult[][]): Regression {
  const sides = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const measures = MEASURE_NAMES.filter(
    (name) => ALWAYS_TESTED.includes(name) || pass.some((criterion) => criterion.measure === name),
  ).flatMap((name) => {
    const [first, second] = sides.map((builds) => measure(name, builds).value);
    return first === null || second === null ? [] : { name, first, second, losses: lossesOf(name, pairs) };
  });
  const ps = signFlipTest(measures.map(({ losses }) => losses));
  const declines = measures.flatMap(({ name, first, second, losses }, at): Decline[] => {
    if (MEASURES[name].lowerIsBetter ? first <= second : first >= second) return [];
    const differingBuilds = losses.filter((loss) => loss !== 0).length;
    return [
      { measure: name, first, second, differingBuilds, p: ps[at], isSignificant: ps[at] < SIGNIFICANT },
    ];
  });
  const counts = [pairs.length, ...declines.map(({ differingBuilds }) => differingBuilds)];
  const otherwise = counts.some((count) => count < LEAST_DIFFERING_BUILDS) ? "too-small" : "not-worse";
  const verdict = declines.some(({ isSignificant }) => isSignificant) ? "worse" : otherwise;
  return { verdict, tested: measures.map(({ name }) => name), declines };
}

/** How much worse the first monitor did in each build, beyond what the ratio of both together would give. */
function lossesOf(name: MeasureName, pairs: BuildResult[][]): number[] {
  const tallies = pairs.map((pair) => pair.map((build) => tallyOf(name, build)));
  const pooled = sumOf(tallies.flat());
  const sign = MEASURES[name].lowerIsBetter ? 1 : -1;
  return tallies.map(([a, b]) => sign * (a.count - b.count - (pooled.count / pooled.of) * (a.of - b.of)));
}
