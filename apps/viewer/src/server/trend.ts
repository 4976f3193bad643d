import { sectionLimits } from "@bedtwin/monitor";
import { mapSpans } from "@bedtwin/scene";
import type { TrendColumn } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";
import { extremesOf } from "./part-readings.ts";

/** The charts' columns of `size` layers, from above a layer to the last that is exposed. Extremes keep every spike. */
export function trendColumns(
  index: BuildIndex,
  part: number,
  size: number,
  aboveLayer: number,
): TrendColumn[] {
  const { store, id, job } = index;
  const columns: TrendColumn[] = [];
  for (let firstLayer = aboveLayer + 1; firstLayer <= index.lastExposedLayer; firstLayer += size) {
    const lastLayer = Math.min(firstLayer + size - 1, index.lastExposedLayer);
    const measured = index.exposuresIn(firstLayer, lastLayer).filter(({ readings }) => readings.length > 0);
    if (measured.length === 0) continue;
    const layers = measured.map(({ readings }) => readings);
    const reference = store.mask(
      id,
      { layer: measured[measured.length >> 1].layer, phase: "exposure" },
      "reference",
    );
    const limits = sectionLimits(
      mapSpans(reference, (value) => Number(value === part)),
      job.grid,
    );
    columns.push({ firstLayer, lastLayer, part: extremesOf(layers, part), all: extremesOf(layers), limits });
  }
  return columns;
}
