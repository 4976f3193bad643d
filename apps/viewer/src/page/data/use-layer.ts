import type { LayerView, BuildProgress } from "../../server/api.ts";
import { type ViewSettings, writeQuery } from "../settings/settings.ts";
import { request } from "./request.ts";
import { useLatestWithBitmap } from "./use-bitmap.ts";

export type LoadedLayer = LayerView & { bitmap?: ImageBitmap };

/** `stacking` is the query that says how slabs are made. */
export function useLayer(
  { id, lastExposedLayer, cursor, simulation, printer }: BuildProgress,
  layer: number,
  { phase, attempt, lamp, raw, zoom }: ViewSettings,
  stacking: string,
): LoadedLayer | undefined {
  // A layer that is not yet exposed can gain frames, and a live build tells only after a while that it is simulated.
  const query = writeQuery({
    phase,
    attempt,
    lamp,
    raw,
    detailed: zoom !== undefined,
    cursor: layer > lastExposedLayer && cursor,
    excluded: printer.excluded.length,
    simulated: simulation !== null,
  });
  const path = layer > 0 ? `builds/${id}/layers/${layer}?${stacking}&${query}` : null;
  return useLatestWithBitmap(path, request<LayerView>, ({ frame }) => frame?.photo);
}
