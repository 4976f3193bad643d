import { availableParallelism, totalmem } from "node:os";
import { BedtwinError } from "@bedtwin/scene";
import type { Advance, Greeting } from "./messages.ts";
import { WorkerProcess } from "./worker-process.ts";

/** A call that has killed this many workers would kill the next too. */
const ATTEMPTS = 3;
const WORKER_BYTES = 2 ** 30;

/** One for each core that this process may use, as far as its memory goes. */
export function defaultWorkers(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(bytes / WORKER_BYTES)));
}

/** Child processes that run the file `entry`, which calls `serveCalls`. Each starts when it is first needed. */
export class WorkerPool<Setup, Input, Result> {
  readonly size: number;
  readonly #entry: string;
  readonly #greeting: Greeting<Setup>;
  readonly #workers: WorkerProcess<Setup, Input, Result>[] = [];
  readonly #freeSlots: number[];
  readonly #waiting: ((slot: number) => void)[] = [];
  #closed = false;

  constructor(entry: string, setup: Setup, size = defaultWorkers()) {
    this.size = size;
    this.#entry = entry;
    this.#greeting = { setup, share: { threads: Math.max(1, Math.floor(availableParallelism() / size)) } };
    this.#freeSlots = Array.from({ length: size }, (_, slot) => slot);
  }

  /** Calls start in the order they are made. One whose worker dies is given to a new worker. */
  async call(input: Input, advance?: Advance): Promise<Result> {
    const slot = this.#freeSlots.pop() ?? (await new Promise<number>((take) => this.#waiting.push(take)));
    try {
      for (let attempt = 1; !this.#closed; attempt++) {
        const worker = this.#workerIn(slot);
        try {
          return await worker.call(input, advance);
        } catch (error) {
          if (!worker.dead || attempt === ATTEMPTS) throw error;
        }
      }
      throw new BedtwinError("interrupted", "The workers were stopped.");
    } finally {
      const take = this.#waiting.shift();
      if (take) take(slot);
      else this.#freeSlots.push(slot);
    }
  }

  /** Ends the workers. Calls that are still open reject. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#workers.map((worker) => worker.stop()));
  }

  #workerIn(slot: number): WorkerProcess<Setup, Input, Result> {
    if (this.#workers[slot]?.dead ?? true)
      this.#workers[slot] = new WorkerProcess(this.#entry, this.#greeting);
    return this.#workers[slot];
  }
}
