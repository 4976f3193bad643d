import { LRUCache } from "lru-cache";

/** Remembers results by key, so that each distinct part is solved once. One with no key is solved each time. */
export function cacheOf<T extends object>(most: number): (key: unknown[] | undefined, make: () => T) => T {
  const results = new LRUCache<string, T>({ max: most });
  return (key, make) => {
    if (!key) return make();
    const text = JSON.stringify(key);
    if (!results.has(text)) results.set(text, make());
    return results.get(text)!;
  };
}
