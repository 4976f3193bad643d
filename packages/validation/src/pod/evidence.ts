// What hits and misses show before any curve is fitted to them.

/** One flaw, looked for once. */
export interface Trial {
  size: number;
  hit: boolean;
}

export interface PodEvidence {
  trials: number;
  hits: number;
  largestMiss?: number;
  /**
   * From `size` up, POD is at least 90% with 95% confidence, because the `hits` flaws between the largest miss and
   * that size were all found. It assumes only that POD does not fall with size, and so holds where no curve fits.
   */
  demonstrated?: { size: number; hits: number };
}

export interface PodObstacle {
  reason: "too-few" | "no-hits" | "no-misses" | "no-trend" | "separated" | "out-of-range";
  message: string;
}

/** The fewest hits in a row that a POD of 90% would give less than 5% of the time. */
const DEMONSTRATION_HITS = 29;
const FEWEST_TRIALS = 10;

export const NO_TREND: PodObstacle = {
  reason: "no-trend",
  message:
    "Larger flaws are not clearly found more often than smaller ones. Check that 1 means a hit, or test a wider range of sizes.",
};

/** `trials` are in order of size. */
export function podEvidenceOf(trials: readonly Trial[]): PodEvidence {
  const largestMiss = trials.findLast(({ hit }) => !hit)?.size;
  const above = trials.filter(({ size }) => size > (largestMiss ?? -Infinity));
  const size = above.at(DEMONSTRATION_HITS - 1)?.size;
  return {
    trials: trials.length,
    hits: trials.filter(({ hit }) => hit).length,
    largestMiss,
    demonstrated: size === undefined ? undefined : { size, hits: DEMONSTRATION_HITS },
  };
}

/** Why the likelihood has no maximum with a rising curve, if that is so. `trials` are in order of size. */
export function whyNoFit(trials: readonly Trial[]): PodObstacle | undefined {
  const [hits, misses] = [true, false].map((hit) =>
    trials.filter((trial) => trial.hit === hit).map(({ size }) => size),
  );
  if (trials.length < FEWEST_TRIALS) {
    const message = `A curve takes at least ${FEWEST_TRIALS} flaws, and 60 are usual; there are ${trials.length}.`;
    return { reason: "too-few", message };
  }
  if (hits.length === 0) return { reason: "no-hits", message: "Every flaw was missed. Add larger flaws." };
  if (misses.length === 0)
    return { reason: "no-misses", message: "Every flaw was found. Add smaller flaws." };
  if (hits.at(-1)! <= misses[0]) return NO_TREND;
  if (misses.at(-1)! > hits[0]) return undefined;
  const [miss, hit] = [misses.at(-1)!, hits[0]].map(roundedSize);
  return {
    reason: "separated",
    message: `Hits and misses are separated (no miss is above ${miss}, and no hit below ${hit}), so the curve's slope is unknown. Add flaws of about that size.`,
  };
}

/** A size as it is shown to people. */
export function roundedSize(size: number): number {
  return Number(size.toPrecision(4));
}
