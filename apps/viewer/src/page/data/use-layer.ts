import type { LayerView, Photo, Progress } from "../../server/api.ts";
import { type Settings, writeQuery } from "../settings/settings.ts";
import { request } from "./request.ts";
import { useLatest } from "./use-latest.ts";

/** `stacking` is the query that says how slabs are made. */
export function useLayer(
  { id, lastExposedLayer, cursor, simulation }: Progress,
  layer: number,
  { phase, attempt, lamp, raw }: Settings,
  stacking: string,
): LayerView | undefined {
  // A layer that is not yet exposed can gain frames, and a live build tells only after a while that it is simulated.
  const query = writeQuery({
    phase,
    attempt,
    lamp,
    raw,
    cursor: layer > lastExposedLayer && cursor,
    simulated: simulation !== null,
  });
  return useLatest(layer > 0 ? `builds/${id}/layers/${layer}?${stacking}&${query}` : null, async (path) => {
    const view = await request<LayerView>(path);
    await decode(view.frame?.photo);
    return view;
  });
}

/** Decoded beforehand, a picture appears in the same paint as its findings. */
export async function decode(photo: Photo | null | undefined): Promise<void> {
  if (photo)
    await Object.assign(new Image(), { src: photo.url })
      .decode()
      .catch(() => {});
}
