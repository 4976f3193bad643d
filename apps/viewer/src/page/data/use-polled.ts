import { useEffect, useState } from "react";
import { repeat, request } from "./request.ts";

/** What the server says at a path. It is asked again every so often, and at once when `version` changes. */
export function usePolled<T>(
  path: string,
  everyMs: number,
  version?: unknown,
): { value?: T; error?: string } {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  useEffect(
    () =>
      repeat(
        async (signal) => {
          const value = await request<T>(path, { signal });
          setState((old) => (JSON.stringify(old) === JSON.stringify({ value }) ? old : { value }));
          return everyMs;
        },
        (error) => setState(({ value }) => ({ value, error })),
      ),
    [path, everyMs, version],
  );
  return state;
}
