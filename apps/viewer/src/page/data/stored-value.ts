import { useSyncExternalStore } from "react";

/** A JSON value that outlasts a reload. Work that ends after its component has gone can still change it. */
export class StoredValue<T> {
  readonly #storage: Storage;
  readonly #key: string;
  readonly #listeners = new Set<() => void>();
  #value: T;

  /** `sessionStorage` belongs to one tab, and `localStorage` also outlasts the browser. */
  constructor(storage: Storage, key: string, initial: T) {
    this.#storage = storage;
    this.#key = key;
    this.#value = JSON.parse(storage.getItem(key) ?? "null") ?? initial;
  }

  readonly get = (): T => this.#value;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(value: T): void {
    this.#value = value;
    for (const listener of this.#listeners) listener();
    this.#storage.setItem(this.#key, JSON.stringify(value ?? null));
  }
}

export function useStoredValue<T>({ subscribe, get }: StoredValue<T>): T {
  return useSyncExternalStore(subscribe, get);
}
