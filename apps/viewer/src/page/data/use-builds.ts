import { useEffect, useState } from "react";
import type { BuildList, BuildSummary } from "../../server/api.ts";
import { repeat, request } from "./request.ts";

/** Every build, newest first. After the first reply, only the newest and those under way are asked for again. */
export function useBuilds(): { builds?: BuildSummary[]; error?: string } {
  const [state, setState] = useState<{ builds?: BuildSummary[]; error?: string }>({});
  useEffect(() => {
    let builds: BuildSummary[] = [];
    return repeat(
      async (signal) => {
        const oldestOpen = builds.findLast((build) => ["building", "paused"].includes(build.state));
        const from = (oldestOpen ?? builds.at(0))?.id ?? 0;
        const list = await request<BuildList>(`builds?from=${from}`, { signal });
        builds = [...list.builds, ...builds.filter(({ id }) => id < from)];
        setState({ builds });
        return 1500;
      },
      (error) => {
        // The server may come back with another store.
        builds = [];
        setState((old) => ({ ...old, error }));
      },
    );
  }, []);
  return state;
}
