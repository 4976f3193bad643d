import { useMemo, useState } from "react";
import type { BuildProgress, Slab } from "../../server/api.ts";
import { request } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";
import { Solids } from "./solids.ts";

/**
 * A build's whole slabs, each fetched once. When `stacking` asks for another stack, the old one stays until the
 * new one is complete.
 */
export function useSolids(progress: BuildProgress, stacking: string): { solids: Solids; isLoading: boolean } {
  const {
    id,
    job: { grid },
    firstLayer,
    lastExposedLayer,
    layersPerSlab,
  } = progress;
  const aboveLayer = Math.floor((firstLayer - 1) / layersPerSlab) * layersPerSlab;
  const wanted = useMemo(
    () => ({ path: `builds/${id}/slabs?${stacking}`, solids: new Solids(grid, aboveLayer) }),
    [id, stacking, grid, aboveLayer],
  );
  const { path, solids } = wanted;
  const [complete, setComplete] = useState(() => new Solids(grid));
  const isBehind = solids.lastLayer + layersPerSlab <= lastExposedLayer;
  if (!isBehind && complete !== solids) setComplete(solids);
  useLatest(isBehind ? `${solids.id} ${solids.lastLayer}` : null, async () => {
    for (const slab of await request<Slab[]>(`${path}&above=${solids.lastLayer}`)) solids.stack(slab);
    return solids.lastLayer;
  });
  return { solids: complete, isLoading: complete !== solids };
}
