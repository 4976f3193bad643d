import type { Retention } from "./records.ts";
import type { Store } from "./store.ts";

const IDLE_ROUND_MS = 60_000;
/** Between rounds lies this many times their length, so a large store is not added up after every frame. */
const REST = 20;

/** Applies a retention rule to one source's frames, beside the judging: as frames come, and now and then while none does. */
export class RetentionTask {
  readonly #store: Store;
  readonly #source: string;
  readonly #retention: Retention;
  readonly #onNote: (note: string) => void;
  readonly #timer = setInterval(() => this.wake(), IDLE_ROUND_MS);
  #round = Promise.resolve();
  #dueMs = 0;
  #lastNote = "";

  constructor(store: Store, source: string, retention: Retention, onNote: (note: string) => void) {
    this.#store = store;
    this.#source = source;
    this.#retention = retention;
    this.#onNote = onNote;
  }

  /** Begins a round unless one has just been. It never rejects. */
  wake(): Promise<void> {
    if (performance.now() >= this.#dueMs) this.#round = this.#prune();
    return this.#round;
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#round;
    await this.#prune();
  }

  async #prune(): Promise<void> {
    const startMs = performance.now();
    this.#dueMs = Infinity;
    const note = await this.#store.pictures.prune(this.#source, this.#retention).then(
      (count) => (count > 0 ? "The retention rule is deleting old frames." : this.#lastNote),
      (error: Error) => `The retention rule could not be applied. ${error.message}`,
    );
    if (note !== this.#lastNote) this.#onNote((this.#lastNote = note));
    const endMs = performance.now();
    this.#dueMs = endMs + Math.min(IDLE_ROUND_MS, REST * (endMs - startMs));
  }
}
