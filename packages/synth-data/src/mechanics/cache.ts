import { LRUCache } from "lru-cache";

/**
 * Remembers results by key, so that each distinct part is solved once. One with no key is solved each time. The least
 * recently used go when the sizes add up to more than `most`.
 */
export function cacheOf<T extends object>(
  most: number,
  sizeOf: (result: T) => number = () => 1,
): (key: unknown[] | undefined, make: () => T) => T {
  const results = new LRUCache<string, T>({ maxSize: most, sizeCalculation: sizeOf });
  return (key, make) => {
    if (!key) return make();
    const text = JSON.stringify(key);
    const result = results.get(text) ?? make();
    results.set(text, result);
    return result;
  };
}
