import type { Grid } from "@bedtwin/scene";
import { centroidDistanceMm } from "./centroid-distance.ts";
import { match } from "./match.ts";
import type { Metric, PartMasks } from "./metric.ts";
import { outlineDeviationMm } from "./outline-deviation.ts";

/** A new metric is a file in this folder, named here. Its name is its field in the JSON and its column in the CSV. */
const ALL = {
  /** Null when none of the part's metal was seen. */
  centroidDistanceMm,
  /** 1 minus the area on which metal and reference disagree, over the reference's area. 1 is best. */
  match,
  /** The farthest that the metal's outline lies from the aligned reference's. Null when no metal was seen. */
  outlineDeviationMm,
};

export type MetricName = keyof typeof ALL;
export type MetricValues = { [Name in keyof typeof ALL]: ReturnType<(typeof ALL)[Name]["measure"]> };
export const METRICS: Record<MetricName, Metric> = ALL;
export const METRIC_NAMES = Object.keys(ALL) as MetricName[];

export function metricsOf(part: PartMasks, grid: Grid): MetricValues {
  return Object.fromEntries(
    METRIC_NAMES.map((name) => [name, METRICS[name].measure(part, grid)]),
  ) as MetricValues;
}
