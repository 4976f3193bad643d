import { useEffect, useState } from "react";
import type { BuildList } from "../../server/api.ts";
import { repeat, request } from "./request.ts";

/** The store's builds, kept up to date. */
export function useBuilds(): { list?: BuildList; error?: string } {
  const [state, setState] = useState<{ list?: BuildList; error?: string }>({});
  useEffect(
    () =>
      repeat(
        async (signal) => {
          const list = await request<BuildList>("builds", { signal });
          setState((old) => (JSON.stringify(old) === JSON.stringify({ list }) ? old : { list }));
          return list.starting === null ? 1500 : 250;
        },
        (error) => setState(({ list }) => ({ list, error })),
      ),
    [],
  );
  return state;
}
