import { useQuery } from "@tanstack/react-query";
import type { BuildList, BuildSummary } from "../../server/api.ts";
import { request, SHORT_TIMEOUT_MS } from "./request.ts";
import { type ServerValue, serverValueOf } from "./use-server.ts";

/** Every build, newest first. After the first reply, only the newest and those under way are asked for again. */
export function useBuilds(): ServerValue<BuildSummary[]> {
  const query = useQuery({
    queryKey: ["every build"],
    async queryFn({ client, queryKey, signal }): Promise<BuildSummary[]> {
      const { data = [], fetchFailureCount } = client.getQueryState<BuildSummary[]>(queryKey)!;
      // The server may have come back with another store.
      const known = fetchFailureCount > 0 ? [] : data;
      const oldestOpen = known.findLast((build) => ["building", "paused"].includes(build.state));
      const from = (oldestOpen ?? known.at(0))?.id ?? 0;
      const list = await request<BuildList>(`builds?from=${from}`, { signal, timeoutMs: SHORT_TIMEOUT_MS });
      return [...list.builds, ...known.filter(({ id }) => id < from)];
    },
    refetchInterval: 1500,
    retry: true,
  });
  return serverValueOf(query);
}
