import { useCallback, useState } from "react";
import type { Progress, Slab } from "../../server/api.ts";
import { request } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";
import { Solids } from "./solids.ts";

/** A build's whole slabs. Each is fetched once, and the stack is drawn as they come. */
export function useSolids({ id, job, layersPerSlab, lastExposedLayer }: Progress): {
  solids: Solids;
  isBehind: boolean;
} {
  const [solids] = useState(() => new Solids(job.grid));
  const load = useCallback(
    async (path: string) => {
      for (const slab of await request<Slab[]>(path)) solids.stack(slab);
    },
    [solids],
  );
  const isBehind = solids.lastLayer + layersPerSlab <= lastExposedLayer;
  useLatest(isBehind ? `builds/${id}/slabs?above=${solids.lastLayer}` : null, load);
  return { solids, isBehind };
}
