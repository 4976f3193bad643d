import { sum } from "@bedtwin/scene";
import jStat from "jstat";

/** A value with its two-sided 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const TAIL = 0.025;

/** Clopper and Pearson's exact interval, for independent trials. */
export function proportion(hits: number, trials: number): Estimate | undefined {
  if (trials === 0) return undefined;
  return {
    value: hits / trials,
    low: hits > 0 ? jStat.beta.inv(TAIL, hits, trials - hits + 1) : 0,
    high: hits < trials ? jStat.beta.inv(1 - TAIL, hits + 1, trials - hits) : 1,
  };
}

/** Student's interval. It takes two values at least. */
export function meanInterval(values: readonly number[]): Estimate | undefined {
  if (values.length < 2) return undefined;
  const value = jStat.mean(values);
  const margin = jStat.studentt.inv(1 - TAIL, values.length - 1) * standardError(values);
  return { value, low: value - margin, high: value + margin };
}

export function standardError(values: readonly number[]): number {
  return jStat.stdev(values, true) / Math.sqrt(values.length);
}

/**
 * A proportion of trials that come in groups and are not independent within them, as the layers of a build do. After
 * Korn and Graubard, it is the exact interval for as many independent trials as would vary as much as the groups do.
 * Groups that do not vary, as when nothing was counted at all, say nothing of that, and each trial then counts.
 */
export function pooledRatio(groups: readonly { count: number; of: number }[]): Estimate | undefined {
  const filled = groups.filter(({ of }) => of > 0);
  const trials = sum(filled.map(({ of }) => of));
  const hits = sum(filled.map(({ count }) => count));
  const value = hits / trials;
  const scatter = sum(filled.map(({ count, of }) => (count - value * of) ** 2));
  if (filled.length < 2 || scatter === 0) return proportion(hits, trials);

  const variance = (scatter * filled.length) / (filled.length - 1) / trials ** 2;
  const [ofTrials, ofGroups] = [trials, filled.length].map((n) => jStat.studentt.inv(1 - TAIL, n - 1));
  const effective = Math.min(trials, ((value * (1 - value)) / variance) * (ofTrials / ofGroups) ** 2);
  return { ...proportion(value * effective, effective)!, value };
}
