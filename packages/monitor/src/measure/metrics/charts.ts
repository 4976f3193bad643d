import type { Grid } from "@bedtwin/scene";
import type { PartMetrics } from "../../result.ts";
import { AREA_CHART, AREA_SHARE, areaExcess } from "./area.ts";
import type { ChartStyle } from "./metric.ts";
import { METRIC_NAMES, type MetricName, METRICS } from "./metrics.ts";

export type ChartName = "area" | MetricName;

/** A chart of one build, as plain data. */
export interface Chart<Name extends ChartName = ChartName> extends ChartStyle {
  name: Name;
  /** On one side of the ideal or on both, for a large, solid section. */
  limits: number[];
}

const CHARTED_METRICS = METRIC_NAMES.filter((name) => METRICS[name].chart);
export const CHART_NAMES: ChartName[] = ["area", ...CHARTED_METRICS];

export function chartsOf(grid: Grid): [Chart<"area">, ...Chart<MetricName>[]] {
  const ofMetrics = CHARTED_METRICS.map((name) => {
    const { limit, ...style } = METRICS[name].chart!;
    return { name, ...style, limits: [limit(grid)] };
  });
  return [{ name: "area", ...AREA_CHART, limits: [-AREA_SHARE, AREA_SHARE] }, ...ofMetrics];
}

export function chartedValue(name: ChartName, part: PartMetrics): number | null {
  return name === "area" ? areaExcess(part) : part[name];
}
