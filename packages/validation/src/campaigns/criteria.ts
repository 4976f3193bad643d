import { few, plural } from "@bedtwin/scene";
import { LEAST_DIFFERING_BUILDS } from "./comparison/regression.ts";
import { a9095Of, podCurvesOf } from "./pod-curves.ts";
import type { Campaign } from "./definition/read.ts";
import { measure, type Measured } from "./estimates.ts";
import { MEASURES } from "./measures/measures.ts";
import { type BuildOutcome, type BuildResult, type FailedBuild, isFinished, withKind } from "./result.ts";
import type { Comparison } from "./summary.ts";
import { basisText, figure, intervalText, measureValueText } from "./number-text.ts";

type Criterion = Campaign["pass"][number];

/** One condition of passing, in words, with what was measured. */
export interface CriterionResult {
  title: string;
  passed: boolean;
  value: number | null;
  result: string;
  /** At 95%; empty if there is none. */
  interval: string;
  /** What the result rests on. */
  basis: string;
  required: string;
  /** Missing from the conditions that no campaign file states: finishing every build, and being no worse. */
  criterion?: Criterion;
}

type Evidence = Omit<Measured, "count"> & Pick<CriterionResult, "title" | "result" | "interval" | "basis">;

export function checksOf({ pass }: Campaign, outcomes: readonly BuildOutcome[]): CriterionResult[] {
  const builds = outcomes.filter(isFinished);
  const failed = outcomes.find((outcome): outcome is FailedBuild => !isFinished(outcome));
  const finishing = {
    title: "Builds seen through",
    passed: !failed,
    value: builds.length,
    result: String(builds.length),
    interval: "",
    basis: failed ? `In ${failed.sweep} ${failed.number}, the monitor ${failed.failure}` : "",
    required: `all ${outcomes.length}`,
  };
  return [finishing, ...pass.map((criterion) => check(criterion, builds))];
}

const REGRESSION_RESULTS = { worse: "worse", "too-small": "too small to tell", "not-worse": "not worse" };

/** It also fails if the second monitor finished too few builds for a test, which would let every change through. */
export function regressionCheck({ regression, pairs, failures }: Comparison): CriterionResult {
  const { verdict, declines } = regression;
  const isCutShort = pairs === 0 || (failures.length > 0 && pairs < LEAST_DIFFERING_BUILDS);
  const worse = declines
    .filter(({ isSignificant }) => isSignificant)
    .map((each) => MEASURES[each.measure].title);
  return {
    title: "Against the second monitor",
    passed: verdict !== "worse" && !isCutShort,
    value: null,
    result: isCutShort ? `${plural(pairs, "build")} to compare` : REGRESSION_RESULTS[verdict],
    interval: "",
    basis: [plural(pairs, "build"), ...worse].join("; "),
    required: "not significantly worse",
  };
}

/** Too little evidence fails. */
function check(criterion: Criterion, all: BuildResult[]): CriterionResult {
  const { measure: name, sweeps, kind, min, max, below, confident, leastTrials } = criterion;
  const chosen = all.filter(({ sweep }) => sweeps?.includes(sweep) ?? true);
  const { title, value, low, high, of, result, interval, basis } = evidenceOf(
    name,
    kind ? withKind(chosen, kind) : chosen,
  );
  const fits = (end: number | null): boolean =>
    end !== null && end >= (min ?? -Infinity) && end <= (max ?? Infinity) && end < (below ?? Infinity);
  const limits = Object.entries({ "≥": min, "≤": max, "<": below }).flatMap(([sign, limit]) =>
    limit === undefined
      ? []
      : `${sign} ${name === "a9095Mm" ? `${limit} mm` : measureValueText(name, limit)}`,
  );
  const scope = sweeps ? few(sweeps, 3) : "";
  const scopes = [scope.includes(kind ?? "") ? "" : kind, scope].filter(Boolean).join("; ");
  return {
    title: scopes ? `${title} (${scopes})` : title,
    passed: of >= leastTrials && (confident ? [low, high] : [value]).every(fits),
    value,
    result,
    interval,
    basis,
    required: [
      limits.join(" and "),
      confident && "with confidence",
      leastTrials > 1 && `in ${leastTrials.toLocaleString("en")} or more`,
    ]
      .filter(Boolean)
      .join(" "),
    criterion,
  };
}

function evidenceOf(name: Criterion["measure"], builds: BuildResult[]): Evidence {
  if (name !== "a9095Mm") {
    const measured = measure(name, builds);
    return {
      ...measured,
      title: MEASURES[name].title,
      result: measureValueText(name, measured.value),
      interval: intervalText(name, measured),
      basis: basisText(name, measured),
    };
  }
  // Machines have a curve each, and the worst counts. The figure is a confidence bound already.
  const worst = podCurvesOf(builds)
    .toSorted((a, b) => (a9095Of(a) ?? Number.MAX_VALUE) - (a9095Of(b) ?? Number.MAX_VALUE))
    .at(-1);
  const value = worst ? a9095Of(worst) : null;
  const of = worst?.trials.length ?? 0;
  const result = value === null ? "not shown" : `${figure(value)} mm`;
  return { title: "a90/95", value, low: value, high: value, of, result, interval: "", basis: `${of} faults` };
}
