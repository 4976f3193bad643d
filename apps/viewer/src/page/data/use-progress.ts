import { useQuery } from "@tanstack/react-query";
import type { BuildProgress, IncidentMarker } from "../../server/api.ts";
import { request, SHORT_TIMEOUT_MS } from "./request.ts";
import { addMarks, type TimelineRows } from "./timeline-rows.ts";
import { type ServerValue, serverValueOf } from "./use-server.ts";

export interface FollowedBuild {
  progress: BuildProgress;
  lanes: TimelineRows;
  spots: IncidentMarker[];
}

/** Follows a build. Each reply holds only what is new, and one with no news redraws nothing. */
export function useProgress(id: number): ServerValue<FollowedBuild> {
  const query = useQuery({
    queryKey: ["progress", id],
    async queryFn({ client, queryKey, signal }): Promise<FollowedBuild> {
      const after = (cursor = 0): Promise<BuildProgress> =>
        request(`builds/${id}?after=${cursor}`, { signal, timeoutMs: SHORT_TIMEOUT_MS });
      const known = client.getQueryData<FollowedBuild>(queryKey);
      const news = await after(known?.progress.cursor);
      // The server may have come back with another store, in which this id is another build's.
      const isAnother = known && known.progress.job.build !== news.job.build;
      return isAnother ? merge(undefined, await after()) : merge(known, news);
    },
    refetchInterval: ({ state }) => (state.data?.progress.live ? 150 : 1500),
    retry: true,
  });
  return serverValueOf(query);
}

function merge(known: FollowedBuild | undefined, news: BuildProgress): FollowedBuild {
  const changed = new Set(news.spots.map(({ id }) => id));
  const spots = known?.spots ?? [];
  return {
    progress: { ...news, marks: [], spots: [] },
    lanes: addMarks(known?.lanes ?? {}, news.marks),
    spots: changed.size > 0 ? [...spots.filter(({ id }) => !changed.has(id)), ...news.spots] : spots,
  };
}
