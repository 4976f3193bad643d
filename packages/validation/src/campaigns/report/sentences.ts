import { plural } from "@bedtwin/scene";
import type { Difference } from "../comparison/differences.ts";
import { LEAST_DIFFERING_BUILDS } from "../comparison/regression.ts";
import type { PodCurve } from "../pod-curves.ts";
import type { NullableEstimate } from "../estimates.ts";
import { type MeasureName, MEASURES } from "../measures/measures.ts";
import type { Comparison, MonitorSummary } from "../summary.ts";
import { figure, intervalText, pText, measureValueText } from "../number-text.ts";

export const CAVEAT =
  "This is simulated evidence: every frame was drawn by bedtwin's twin, and a real camera is harder to read. " +
  "The shipped model's scores on real frames are in docs/results.md.";

/** Such as "Time to verdict: 41.0 ms (38.2 to 43.9)". */
export function describeMeasure(name: MeasureName, measured: NullableEstimate): string {
  const interval = intervalText(name, measured);
  return `${MEASURES[name].title}: ${measureValueText(name, measured.value)}${interval && ` (${interval})`}`;
}

export const TEST_NAMES: Record<Difference["test"], string> = {
  McNemar: "McNemar's exact test",
  "paired t": "paired t test",
  sign: "sign test's bound",
};

/** Such as "Good builds stopped: 2.0% against 14.0%, better (paired t test p 0.002, Holm-adjusted 0.031)". */
export function describeDifference(
  difference: Difference,
  first: MonitorSummary,
  second: MonitorSummary,
): string {
  const { measure, better, p, adjustedP, test, differingBuilds, isTooSmall } = difference;
  const values = [first, second].map(({ measures }) => measureValueText(measure, measures[measure].value));
  const compared = `${MEASURES[measure].title}: ${values.join(" against ")}`;
  if (difference.value === 0) return `${compared}, no difference`;
  const undecided = isTooSmall
    ? `too few builds to tell: it differs in ${differingBuilds}`
    : "not significant";
  const verdict = better ? (better === "first" ? "better" : "worse") : undecided;
  return `${compared}, ${verdict} (${TEST_NAMES[test]} p ${pText(p)}, Holm-adjusted ${pText(adjustedP)})`;
}

/** The verdict of `--fail-if-worse`, and then a line for each measure that declined. */
export function describeRegression({
  pairs,
  regression: { verdict, tested, declines },
}: Comparison): string[] {
  if (pairs === 0) return ["Nothing can be compared, as no build was seen through by both monitors."];
  const opening = {
    worse: "The first monitor is significantly worse",
    "not-worse": "The first monitor is not significantly worse",
    "too-small": `The campaign is too small to tell whether the first monitor is worse: it takes ${LEAST_DIFFERING_BUILDS} builds that differ`,
  }[verdict];
  return [
    `${opening} (one-sided sign-flip test by build, adjusted for ${plural(tested.length, "measure")} by max-T).`,
    ...declines.map(({ measure, first, second, differingBuilds, p, isSignificant }) => {
      const values = `${measureValueText(measure, first)} against ${measureValueText(measure, second)}`;
      const evidence = `differs in ${plural(differingBuilds, "build")}, sign-flip p ${pText(p)}`;
      return `${MEASURES[measure].title}: ${values}${isSignificant ? ", worse" : ""} (${evidence})`;
    }),
  ];
}

/** The figures of a curve and the method of their bound, or undefined if the trials show none. */
export function describeCurve({ pod }: PodCurve): string | undefined {
  if (pod.fitted)
    return `a90/95 ${figure(pod.a9095)} mm (${pod.method.split(",")[0]}), a90 ${figure(pod.a90)}, a50 ${figure(pod.a50)}`;
  const { size, hits } = pod.demonstrated ?? {};
  return size === undefined ? undefined : `a90/95 at most ${figure(size)} mm (binomial, ${hits} of ${hits})`;
}
