import { InputError } from "@bedtwin/scene";
import { MAX_DATASET_BUILDS, MAX_DATASET_SEED } from "./builds/build.ts";
import type { Recipe } from "./recipe.ts";
import { type Split, SPLITS } from "./recipe-schema.ts";

/**
 * A dataset is drawn from at least this many builds, if it has enough sequences. Builds of a scenario are slower and
 * more alike than random ones, so fewer are used.
 */
const LEAST_BUILDS = { drawn: 25, scenario: 10 };

export interface DatasetSize {
  count: number;
  /** By default the first scenario's, or else 1. */
  seed?: number;
}

/** The samples that are asked of one build. If it is too short to give them, spare builds give the rest. */
export interface BuildShare {
  split: Split;
  samples: number;
}

/** Which builds give how many samples to which split. An entry's index is its build's number. */
export interface SampleAllocation {
  seed: number;
  buildShares: BuildShare[];
}

/** Shares the samples among the splits first, and only then among builds, so that no build can serve two. */
export function allocateSamples(recipe: Recipe, size: DatasetSize): SampleAllocation {
  const { count, seed = (recipe.scenarios[0]?.seed ?? 1) % (MAX_DATASET_SEED + 1) } = size;
  checkWhole("count", count, 1, MAX_DATASET_BUILDS);
  checkWhole("seed", seed, 0, MAX_DATASET_SEED);
  const { splits: weights, sequence, phases, samplesPerBuild } = recipe.settings;
  const splits = SPLITS.filter((split) => weights[split] > 0);
  // Sequences are kept whole, unless a split would then go without.
  const whole = sequence * phases.length;
  const unit = [whole, phases.length].find((length) => Math.ceil(count / length) >= splits.length) ?? 1;
  const units = Math.ceil(count / unit);
  const { length: scenarios } = recipe.scenarios;
  const mostUnits = Math.min(
    Math.max(1, Math.floor(samplesPerBuild / unit)),
    Math.ceil(units / LEAST_BUILDS[scenarios > 0 ? "scenario" : "drawn"]),
  );
  const shares = apportion(
    units,
    splits.map((split) => weights[split]),
  );
  const buildShares = splits.flatMap((split, at) => {
    // Every scenario and machine is in every split that has room for them.
    const sources = Math.min(shares[at], scenarios || recipe.machines.length);
    const builds = Math.max(sources, Math.ceil(shares[at] / mostUnits));
    return Array.from({ length: builds }, (_, build) => ({
      split,
      samples: unit * Math.floor((shares[at] + build) / builds),
    }));
  });
  buildShares[0].samples -= units * unit - count;
  return { seed, buildShares };
}

/** Whole shares in proportion to the weights, and at least one each while there are any. */
function apportion(total: number, weights: number[]): number[] {
  const sum = weights.reduce((a, b) => a + b);
  const shares = weights.map((weight, at) => Math.max(+(at < total), Math.floor((total * weight) / sum)));
  const largest = weights.indexOf(Math.max(...weights));
  for (let over; (over = shares.reduce((a, b) => a + b) - total) !== 0;) {
    if (over < 0) shares[largest] -= over;
    else shares[shares.indexOf(Math.max(...shares))]--;
  }
  return shares;
}

function checkWhole(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new InputError(
    `bad-${name}`,
    `The ${name} is ${value}; give a whole number from ${least} to ${most}`,
  );
}
