// Layers and faults of one build share its look and its parts, so builds are the independent trials.
import {
  type Estimate,
  meanInterval,
  pairedDifference,
  pairedHits,
  pooledRatio,
  proportion,
} from "../statistics/index.ts";

/** One build's contribution to a ratio's numerator and denominator. */
export interface RatioTerms {
  count: number;
  of: number;
}

export function share<T>(items: readonly T[], counts: (item: T) => boolean): RatioTerms {
  return { count: items.filter(counts).length, of: items.length };
}

export function total(values: readonly number[]): RatioTerms {
  return { count: values.reduce((sum, value) => sum + value, 0), of: values.length };
}

export function sumOf(tallies: readonly RatioTerms[]): RatioTerms {
  const [count, of] = (["count", "of"] as const).map(
    (side) => total(tallies.map((tally) => tally[side])).count,
  );
  return { count, of };
}

/** For a share of layers. If all or none count, nothing shows how alike a build's layers are, so each build is one trial. */
export function shareOfRuns(tallies: readonly RatioTerms[]): Estimate | undefined {
  const { count, of } = sumOf(tallies);
  return count % of === 0 ? proportion((count / of) * tallies.length, tallies.length) : pooledRatio(tallies);
}

/** Student's interval for a ratio of sums; a single build gives just the value. */
export function meanOfRatio(tallies: readonly RatioTerms[]): Partial<Estimate> | undefined {
  if (tallies.length === 0) return undefined;
  const values = linearised(tallies);
  return meanInterval(values) ?? { value: values[0] };
}

export interface PairedTest {
  difference: Estimate;
  p: number;
  /** `sign` where Student's p is less than the sign test could give for the builds that differ, and that is given. */
  test: "McNemar" | "paired t" | "sign";
  differingBuilds: number;
}

/** Whether two ratios differ, given each one's tallies over the same builds. */
export function compareRatios(pairs: readonly RatioTerms[][], isShare: boolean): PairedTest | undefined {
  const telling = pairs.filter((pair) => pair.some(({ of }) => of > 0));
  const [a, b] = [0, 1].map((at) => telling.map((pair) => pair[at]));
  const paired =
    sumOf(a).of > 0 && sumOf(b).of > 0 ? pairedDifference(linearised(a), linearised(b)) : undefined;
  if (!paired) return undefined;
  const differingBuilds = telling.filter(
    ([one, other]) => one.count !== other.count || one.of !== other.of,
  ).length;
  if (isShare && telling.flat().every(({ of }) => of === 1)) {
    const [hitsA, hitsB] = [a, b].map((tallies) => tallies.map(({ count }) => count > 0));
    return { ...paired, p: pairedHits(hitsA, hitsB).p, test: "McNemar", differingBuilds };
  }
  // Student's test overrates a difference that rests on a few builds, which could all fall one way by chance.
  const leastP = Math.min(1, 2 ** (1 - differingBuilds));
  return {
    ...paired,
    p: Math.max(paired.p, leastP),
    test: paired.p < leastP ? "sign" : "paired t",
    differingBuilds,
  };
}

/** One value for each build, whose mean is the ratio, and whose spread is the ratio's to first order. */
function linearised(tallies: readonly RatioTerms[]): number[] {
  const sum = sumOf(tallies);
  const ratio = sum.count / sum.of;
  return tallies.map(({ count, of }) => ratio + ((count - ratio * of) * tallies.length) / sum.of);
}
