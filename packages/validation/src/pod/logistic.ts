import jStat from "jstat";

/** The log-odds of a hit at `x` are `intercept + slope * x`. */
export interface LogitLine {
  intercept: number;
  slope: number;
}

export interface HitOrMiss {
  x: number;
  hit: boolean;
}

export type Bound = "likelihood-ratio" | "wald";

/** Lines on the contour of a confidence region. This many put a bound within 0.001% of its margin. */
const CONTOUR_LINES = 720;
const MAX_STEPS = 100;
const TOLERANCE = 1e-9;

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** By maximum likelihood. Hits and misses must overlap in `x`, or there is no maximum; `x` should be of order 1. */
export function fitLine(points: readonly HitOrMiss[]): LogitLine {
  let line = { intercept: 0, slope: 0 };
  for (let step = 0; step < MAX_STEPS; step++) {
    const { logLikelihood, gradient } = likelihood(points, line);
    const { weight, centre, spread } = information(points, line);
    const slope = (gradient.slope - centre * gradient.intercept) / spread;
    const newton = { intercept: gradient.intercept / weight - centre * slope, slope };
    let length = 1;
    while (
      length > TOLERANCE &&
      likelihood(points, moved(line, newton, length)).logLikelihood < logLikelihood - TOLERANCE
    )
      length /= 2;
    line = moved(line, newton, length);
    if (dot(gradient, newton) < TOLERANCE ** 2) break;
  }
  return line;
}

/**
 * The contour of the confidence region of the fitted line. The lowest of its lines at any `x` is the one-sided 95%
 * bound there. Wald's contour is the ellipse that the curvature at the best fit gives. The likelihood ratio's is where
 * the deviance has grown by 2.706, and is found along the same rays.
 */
export function confidenceContour(points: readonly HitOrMiss[], best: LogitLine, bound: Bound): LogitLine[] {
  const z = jStat.normal.inv(0.95, 0, 1);
  const { weight, centre, spread } = information(points, best);
  const level = likelihood(points, best).logLikelihood - z ** 2 / 2;
  return Array.from({ length: CONTOUR_LINES }, (_, at) => {
    const angle = (2 * Math.PI * at) / CONTOUR_LINES;
    const slope = Math.sin(angle) / Math.sqrt(spread);
    const ray = { intercept: Math.cos(angle) / Math.sqrt(weight) - centre * slope, slope };
    let length = z;
    // The likelihood is concave and falls along the ray, so Newton's method cannot fail.
    for (let step = 0; bound === "likelihood-ratio" && step < MAX_STEPS; step++) {
      const { logLikelihood, gradient } = likelihood(points, moved(best, ray, length));
      const change = (level - logLikelihood) / dot(gradient, ray);
      length += change;
      if (change ** 2 < TOLERANCE) break;
    }
    return moved(best, ray, length);
  });
}

function likelihood(
  points: readonly HitOrMiss[],
  line: LogitLine,
): { logLikelihood: number; gradient: LogitLine } {
  let logLikelihood = 0;
  const gradient = { intercept: 0, slope: 0 };
  for (const { x, hit } of points) {
    const sign = hit ? 1 : -1;
    const logOdds = sign * (line.intercept + line.slope * x);
    // Written so that neither very long nor very short odds overflow.
    const odds = Math.exp(-Math.abs(logOdds));
    logLikelihood += Math.min(logOdds, 0) - Math.log1p(odds);
    const residual = (sign * (logOdds > 0 ? odds : 1)) / (1 + odds);
    gradient.intercept += residual;
    gradient.slope += residual * x;
  }
  return { logLikelihood, gradient };
}

/** Fisher's information, about the `x` at which height and slope are uncorrelated: `weight` on one, `spread` on the other. */
function information(
  points: readonly HitOrMiss[],
  line: LogitLine,
): Record<"weight" | "centre" | "spread", number> {
  let [weight, centre, spread] = [0, 0, 0];
  for (const { x } of points) {
    const pod = logistic(line.intercept + line.slope * x);
    const variance = pod * (1 - pod);
    if (variance === 0) continue;
    weight += variance;
    const offset = x - centre;
    centre += (variance / weight) * offset;
    spread += variance * offset * (x - centre);
  }
  return { weight, centre, spread };
}

function moved(line: LogitLine, way: LogitLine, length: number): LogitLine {
  return { intercept: line.intercept + way.intercept * length, slope: line.slope + way.slope * length };
}

function dot(a: LogitLine, b: LogitLine): number {
  return a.intercept * b.intercept + a.slope * b.slope;
}
