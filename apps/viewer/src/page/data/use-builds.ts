import { useEffect, useState } from "react";
import type { BuildList } from "../../server/api.ts";
import { writeQuery } from "../settings/settings.ts";
import { repeat, request } from "./request.ts";

/** The newest of the store's builds, kept up to date. */
export function useBuilds(limit?: number): { list?: BuildList; error?: string } {
  const [state, setState] = useState<{ list?: BuildList; error?: string }>({});
  useEffect(
    () =>
      repeat(
        async (signal) => {
          const list = await request<BuildList>(`builds?${writeQuery({ limit })}`, { signal });
          setState((old) => (JSON.stringify(old) === JSON.stringify({ list }) ? old : { list }));
          return list.starting === null ? 1500 : 250;
        },
        (error) => setState(({ list }) => ({ list, error })),
      ),
    [limit],
  );
  return state;
}
