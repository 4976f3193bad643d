import { clamp } from "@bedtwin/scene";
import { type Estimate, pooledRatio } from "../statistics/index.ts";
import type { Assessment } from "./assess-build.ts";
import { type MeasureName, MEASURES, tallyOf } from "./measures/measures.ts";
import {
  compareRatios,
  meanOfRatio,
  type PairedTest,
  shareOfRuns,
  sumOf,
  type RatioTerms,
} from "./ratios.ts";

/** A value with its 95% interval. Null stands for too little data. */
export type NullableEstimate = Record<keyof Estimate, number | null>;

/** With the two sums that it is the ratio of. */
export type Measured = NullableEstimate & RatioTerms;

const INTERVALS = { share: pooledRatio, "layer-share": shareOfRuns, rate: pooledRatio, mean: meanOfRatio };

export function measure(name: MeasureName, builds: readonly Assessment[]): Measured {
  const { type } = MEASURES[name];
  const tallies = builds.map((build) => tallyOf(name, build)).filter(({ of }) => of > 0);
  return { ...inUnits(name, INTERVALS[type](tallies) ?? {}, rangeOf(name)), ...sumOf(tallies) };
}

/** The first of each pair less the second. Builds that all differ alike give no interval. */
export function comparePaired(
  name: MeasureName,
  pairs: readonly Assessment[][],
): (NullableEstimate & Omit<PairedTest, "difference">) | undefined {
  const { type } = MEASURES[name];
  const paired = compareRatios(
    pairs.map((pair) => pair.map((build) => tallyOf(name, build))),
    type === "share",
  );
  if (!paired) return undefined;
  const { difference, ...test } = paired;
  const [least, most] = rangeOf(name);
  const estimate = difference.low < difference.high ? difference : { value: difference.value };
  return { ...inUnits(name, estimate, [least - most, most - least]), ...test };
}

export function measureAll<Name extends MeasureName>(
  names: Name[],
  builds: readonly Assessment[],
): Record<Name, Measured> {
  return Object.fromEntries(names.map((name) => [name, measure(name, builds)])) as Record<Name, Measured>;
}

export function isShare(name: MeasureName): boolean {
  return MEASURES[name].type !== "rate" && rangeOf(name)[1] === 1;
}

function rangeOf(name: MeasureName): [number, number] {
  const { type, range } = MEASURES[name];
  return range ?? [0, type === "mean" ? Infinity : 1];
}

function inUnits(
  name: MeasureName,
  estimate: Partial<Estimate>,
  [least, most]: [number, number],
): NullableEstimate {
  const factor = MEASURES[name].type === "rate" ? 1000 : 1;
  const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((figure) =>
    figure === undefined ? null : factor * clamp(figure, least, most),
  );
  return { value, low, high };
}
