import type { TrendColumn } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";
import { extremesOf } from "./readings.ts";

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
    const layers = index.exposuresIn(firstLayer, lastLayer).map(({ readings }) => readings);
    if (layers.some(({ length }) => length > 0))
      columns.push({ firstLayer, lastLayer, part: extremesOf(layers, part), all: extremesOf(layers) });
  }
  return columns;
}
