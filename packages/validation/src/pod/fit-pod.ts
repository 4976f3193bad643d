import { InputError } from "@bedtwin/scene";
import jStat from "jstat";
import {
  NO_TREND,
  type PodEvidence,
  type PodObstacle,
  type Trial,
  podEvidenceOf,
  whyNoFit,
  roundedSize,
} from "./evidence.ts";
import { type Bound, type LogitLine, confidenceContour, fitLine, logistic } from "./logistic.ts";

type Scale = "linear" | "log";

export interface PodOptions {
  /** Whether the log-odds of a hit are linear in size, as by default, or in its logarithm. */
  scale?: Scale;
  /** By default Wald's, which errs on the safe side, and the likelihood ratio's where Wald's gives no a90/95. */
  bound?: Bound;
}

export interface PodFit extends PodEvidence {
  fitted: true;
  /** The sizes that are found half the time, and nine times in ten. */
  a50: number;
  a90: number;
  /** Where the lower 95% curve reaches 0.9. */
  a9095: number;
  /** How that curve was found. */
  method: string;
  scale: Scale;
  /** The log-odds of a hit are `b0 + b1 * x`, where `x` is the size or its natural logarithm. */
  b0: number;
  b1: number;
  /** `lower` and `upper` are each a one-sided 95% bound. */
  curve: { size: number; pod: number; lower: number; upper: number }[];
  notes: string[];
}

export interface PodRefusal extends PodEvidence, PodObstacle {
  fitted: false;
}

const METHODS: Record<Bound, string> = {
  "likelihood-ratio": "likelihood ratio, one-sided 95% (chi-square 2.706)",
  wald: "Wald, one-sided 95% (1.645 standard errors of the logit)",
};
const SCALES = { linear: [Number, Number], log: [Math.log, Math.exp] };
const LOG_ODDS_90 = Math.log(9);
const CURVE_POINTS = 101;
/** An a90/95 further than this beyond the largest flaw is the model's guess and nothing more. */
const MAX_EXTRAPOLATION = 2;
/** What MIL-HDBK-1823A asks of a hit/miss study. */
const USUAL_TRIALS = 60;

/** Fits probability of detection to size by logistic regression, or says why these trials cannot support that. */
export function fitPod(
  trials: readonly Trial[],
  { scale = "linear", bound }: PodOptions = {},
): PodFit | PodRefusal {
  const fit = fitWith(trials, scale, bound ?? "wald");
  // Standard errors grow without limit as hits and misses come near to being separated.
  return fit.fitted || bound ? fit : fitWith(trials, scale, "likelihood-ratio");
}

function fitWith(given: readonly Trial[], scale: Scale, bound: Bound): PodFit | PodRefusal {
  const trials = given.toSorted((a, b) => a.size - b.size);
  const evidence = podEvidenceOf(trials);
  const refuse = (obstacle: PodObstacle): PodRefusal => ({ fitted: false, ...obstacle, ...evidence });
  const [toX, toSize] = SCALES[scale];
  const xs = trials.map(({ size }) => toX(size));
  const odd = trials.find((_, at) => !Number.isFinite(xs[at]));
  if (odd)
    throw new InputError("bad-size", `A size of ${odd.size} has no place on a ${scale} scale. Leave it out.`);
  const obstacle = whyNoFit(trials);
  if (obstacle) return refuse(obstacle);

  // Standard units keep the fit the same for sizes in metres and in micrometres.
  const [centre, unit] = [jStat.mean(xs), jStat.stdev(xs)];
  const points = trials.map(({ hit }, at) => ({ x: (xs[at] - centre) / unit, hit }));
  const best = fitLine(points);
  const rim = confidenceContour(points, best, bound);
  if (rim.some(({ slope }) => slope <= 0)) return refuse(NO_TREND);

  const sizeAt = ({ intercept, slope }: LogitLine, logOdds: number): number =>
    toSize(centre + (unit * (logOdds - intercept)) / slope);
  const [a50, a90] = [sizeAt(best, 0), sizeAt(best, LOG_ODDS_90)];
  const a9095 = Math.max(...rim.map((line) => sizeAt(line, LOG_ODDS_90)));
  const [smallest, largest] = [trials[0].size, trials.at(-1)!.size];
  if (a90 <= 0 || a9095 > MAX_EXTRAPOLATION * largest) {
    const [side, advice] = a90 <= 0 ? ["below", "smaller"] : ["beyond", "more and larger"];
    return refuse({
      reason: "out-of-range",
      message: `The curve reaches 90% far ${side} the sizes that were tested. Add ${advice} flaws.`,
    });
  }

  const [first, last] = [xs[0], toX(Math.max(largest, a9095))];
  const curve = Array.from({ length: CURVE_POINTS }, (_, at) => {
    const x = first + ((last - first) * at) / (CURVE_POINTS - 1);
    const podBy = ({ intercept, slope }: LogitLine): number =>
      logistic(intercept + (slope * (x - centre)) / unit);
    const allowed = rim.map(podBy);
    return { size: toSize(x), pod: podBy(best), lower: Math.min(...allowed), upper: Math.max(...allowed) };
  });
  const notes = [
    trials.length < USUAL_TRIALS && `With fewer than ${USUAL_TRIALS} flaws, the bound is less sure than 95%.`,
    a50 < smallest && `a50 is extrapolated: the smallest flaw is ${roundedSize(smallest)}.`,
    a9095 > largest && `a90/95 is extrapolated: the largest flaw is ${roundedSize(largest)}.`,
  ].filter((note) => note !== false);
  const b1 = best.slope / unit;
  const b0 = best.intercept - b1 * centre;
  return { fitted: true, a50, a90, a9095, method: METHODS[bound], scale, b0, b1, ...evidence, notes, curve };
}
