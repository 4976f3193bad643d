import { type Estimate, pooledRatio } from "../statistics/index.ts";
import {
  compareRatios,
  meanOfRatio,
  type PairedTest,
  share,
  shareOfRuns,
  sumOf,
  type Tally,
  total,
} from "./ratios.ts";
import type { Assessment } from "./trial/assess.ts";
import { delayOf, TIMELY_LAYERS, visibleFaults } from "./trial/faults.ts";
import type { Tallies } from "./trial/tallies.ts";

/** Every measure is a ratio of two sums over builds, so that the build is the unit of every interval and test. */
interface Definition {
  title: string;
  /** `layer-share` is a share of layers, which come in runs; `rate` is per 1,000 layers. */
  type: "share" | "layer-share" | "rate" | "mean";
  /** What the ratio divides by, in the plural. */
  of: string;
  unit?: string;
  lowerIsBetter?: boolean;
  /** For a mean: the values that it can have, which its interval keeps to. From 0 up by default. */
  range?: [number, number];
  tally(build: Assessment): Tally;
}

/** A value with its 95% interval. Null stands for too little data. */
export type Figures = Record<keyof Estimate, number | null>;

/** With the two sums that it is the ratio of. */
export type Measured = Figures & Tally;

/** A collision is announced in time if it is this many layers ahead. */
export const AHEAD_LAYERS = 5;

const tallied =
  (name: keyof Tallies) =>
  ({ tallies }: Assessment): Tally =>
    tallies[name];

/** These can be taken for one kind of fault. */
export const FAULT_MEASURES = {
  incidentRecall: {
    title: "Visible faults found",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), ({ caughtLayer }) => caughtLayer !== null),
  },
  withinTwoLayers: {
    title: "Visible faults found within two layers",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), (fault) => delayOf(fault) <= TIMELY_LAYERS),
  },
  alarmed: {
    title: "Visible faults that raised an alarm",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), ({ alarmed }) => alarmed),
  },
  delayLayers: {
    title: "Delay of those found",
    type: "mean",
    of: "faults",
    unit: "layers",
    lowerIsBetter: true,
    tally: (build) => total(visibleFaults(build).map(delayOf).filter(Number.isFinite)),
  },
} satisfies Record<string, Definition>;

const DEFINITIONS = {
  ...FAULT_MEASURES,
  incidentPrecision: {
    title: "Incidents that were real",
    type: "share",
    of: "incidents",
    tally: tallied("incidentPrecision"),
  },
  layerRecall: {
    title: "Faulty layers found",
    type: "layer-share",
    of: "layers",
    tally: tallied("layerRecall"),
  },
  layerPrecision: {
    title: "Flagged layers that were faulty",
    type: "layer-share",
    of: "layers",
    tally: tallied("layerPrecision"),
  },
  layerAccuracy: {
    title: "Layers judged rightly",
    type: "layer-share",
    of: "layers",
    tally: tallied("layerAccuracy"),
  },
  warnedFiveAhead: {
    title: "Collisions announced five layers ahead",
    type: "share",
    of: "collisions",
    tally: ({ collisions }) => share(collisions, ({ warningLayers }) => (warningLayers ?? 0) >= AHEAD_LAYERS),
  },
  warningLayers: {
    title: "Warning before a collision",
    type: "mean",
    of: "collisions",
    unit: "layers",
    tally: ({ collisions }) => total(collisions.map(({ warningLayers }) => warningLayers ?? 0)),
  },
  falseAlarmsPer1000: {
    title: "False alarms per 1,000 layers",
    type: "rate",
    of: "layers",
    lowerIsBetter: true,
    tally: ({ falseAlarmLayers, layers }) => ({ count: falseAlarmLayers, of: layers }),
  },
  falsePausesPer1000: {
    title: "False pauses per 1,000 layers",
    type: "rate",
    of: "layers",
    lowerIsBetter: true,
    tally: ({ falsePauseLayers, layers }) => ({ count: falsePauseLayers, of: layers }),
  },
  goodBuildsStopped: {
    title: "Good builds stopped",
    type: "share",
    of: "builds",
    lowerIsBetter: true,
    tally: (build) => share(build.isGood ? [build] : [], ({ falsePauseLayers }) => falsePauseLayers > 0),
  },
  cameraFaultsNoticed: {
    title: "Camera faults noticed",
    type: "share",
    of: "faults",
    tally: tallied("cameraFaultsNoticed"),
  },
  metalIou: {
    title: "IoU of the melted metal",
    type: "mean",
    of: "builds",
    range: [0, 1],
    tally: tallied("metalIou"),
  },
  defectIou: {
    title: "IoU of the defects",
    type: "mean",
    of: "builds",
    range: [0, 1],
    tally: tallied("defectIou"),
  },
  verdictMs: {
    title: "Time to verdict",
    type: "mean",
    of: "frames",
    unit: "ms",
    lowerIsBetter: true,
    tally: tallied("verdictMs"),
  },
  verdictP95Ms: {
    title: "Time to verdict, a build's 95th percentile",
    type: "mean",
    of: "builds",
    unit: "ms",
    lowerIsBetter: true,
    tally: tallied("verdictP95Ms"),
  },
  partsSaved: {
    title: "Parts saved a build",
    type: "mean",
    of: "builds",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.parts]),
  },
  powderKgSaved: {
    title: "Powder saved a build",
    type: "mean",
    of: "builds",
    unit: "kg",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.powderKg]),
  },
  hoursSaved: {
    title: "Machine time saved a build",
    type: "mean",
    of: "builds",
    unit: "h",
    range: [-Infinity, Infinity],
    tally: ({ saved }) => total([saved.hours]),
  },
} satisfies Record<string, Definition>;

export type MeasureName = keyof typeof DEFINITIONS;
export const MEASURES: Record<MeasureName, Definition> = DEFINITIONS;
export const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

const INTERVALS = { share: pooledRatio, "layer-share": shareOfRuns, rate: pooledRatio, mean: meanOfRatio };

export function measure(name: MeasureName, builds: readonly Assessment[]): Measured {
  const { type, tally } = MEASURES[name];
  const tallies = builds.map(tally).filter(({ of }) => of > 0);
  return { ...inUnits(name, INTERVALS[type](tallies) ?? {}, rangeOf(name)), ...sumOf(tallies) };
}

/** The first of each pair less the second. Builds that all differ alike give no interval. */
export function compare(
  name: MeasureName,
  pairs: readonly Assessment[][],
): (Figures & Omit<PairedTest, "difference">) | undefined {
  const { type, tally } = MEASURES[name];
  const paired = compareRatios(
    pairs.map((pair) => pair.map(tally)),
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

function inUnits(name: MeasureName, estimate: Partial<Estimate>, [least, most]: [number, number]): Figures {
  const factor = MEASURES[name].type === "rate" ? 1000 : 1;
  const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((figure) =>
    figure === undefined ? null : factor * Math.min(most, Math.max(least, figure)),
  );
  return { value, low, high };
}
