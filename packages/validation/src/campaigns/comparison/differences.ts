import { comparePaired, type NullableEstimate } from "../estimates.ts";
import { MEASURE_NAMES, type MeasureName, MEASURES } from "../measures/measures.ts";
import type { PairedTest } from "../ratios.ts";
import type { BuildResult } from "../result.ts";

export const SIGNIFICANT = 0.05;

/** The first monitor's measure less the second's, over the builds that both saw through. */
export interface Difference extends NullableEstimate, Omit<PairedTest, "difference"> {
  measure: MeasureName;
  /** Adjusted by Holm's method, since so many measures are tested. */
  adjustedP: number;
  /** Null unless `adjustedP` is under 0.05. */
  better: "first" | "second" | null;
  /** So few builds differ that no difference in them, however large, would have been significant. */
  isTooSmall: boolean;
}

export function differencesOf(pairs: BuildResult[][]): Difference[] {
  const tests = MEASURE_NAMES.flatMap((measure) => {
    const compared = comparePaired(measure, pairs);
    return compared ? { measure, ...compared } : [];
  });
  const ascending = tests.map(({ p }) => p).sort((a, b) => a - b);
  const adjust = (own: number): number =>
    Math.min(1, Math.max(...ascending.map((p, rank) => (p <= own ? p * (tests.length - rank) : 0))));
  return tests.map((test) => {
    const adjustedP = adjust(test.p);
    const isFirstBetter = test.value! < 0 === Boolean(MEASURES[test.measure].lowerIsBetter);
    const better = adjustedP >= SIGNIFICANT ? null : isFirstBetter ? "first" : "second";
    const leastP = 2 ** (1 - test.differingBuilds);
    const smaller = ascending.filter((p) => p < leastP).length;
    const isTooSmall = !better && test.value !== 0 && leastP * (tests.length - smaller) >= SIGNIFICANT;
    return { ...test, adjustedP, better, isTooSmall };
  });
}
