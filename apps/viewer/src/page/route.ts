import { useMemo, useSyncExternalStore } from "react";

/** `#/builds/3?layer=40` has the path `["builds", "3"]` and the query `layer=40`. */
export interface Route {
  path: string[];
  query: URLSearchParams;
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  return useMemo(() => routeOf(hash), [hash]);
}

/** Goes to an address such as `/builds/3?layer=40`. With `replace`, Back skips the present one. */
export function navigate(address: string, { replace = false } = {}): void {
  location[replace ? "replace" : "assign"](`#${address}`);
}

export function routeOf(hash: string): Route {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(hash)!;
  return { path: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

export function onHashChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** A mistyped escape names no page, and must not break this one. */
function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
