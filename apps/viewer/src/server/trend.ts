import type { Extremes, Reading, TrendColumn } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";

/** The charts' columns of `size` layers, from above a layer to the last that is exposed. Extremes keep every spike. */
export function trendColumns(
  index: BuildIndex,
  part: number,
  size: number,
  aboveLayer: number,
): TrendColumn[] {
  const columns: TrendColumn[] = [];
  for (let firstLayer = aboveLayer + 1; firstLayer <= index.lastExposedLayer; firstLayer += size) {
    const lastLayer = Math.min(firstLayer + size - 1, index.lastExposedLayer);
    const readings = index.exposuresIn(firstLayer, lastLayer).flatMap((exposure) => exposure.readings);
    const own = readings.filter(({ id }) => id === part);
    if (readings.length > 0)
      columns.push({ firstLayer, lastLayer, part: extremesOf(own), all: extremesOf(readings) });
  }
  return columns;
}

function extremesOf(readings: Reading[]): Extremes {
  const extremes: Extremes = {};
  for (const metric of ["area", "centroid", "match"] as const) {
    for (const { [metric]: value } of readings) {
      if (value === null) continue;
      const [low, high] = extremes[metric] ?? [value, value];
      extremes[metric] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  return extremes;
}
