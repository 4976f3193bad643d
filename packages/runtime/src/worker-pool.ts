import { availableParallelism, totalmem } from "node:os";
import { BedtwinError } from "@bedtwin/scene";
import { type Child, startChild } from "./child-process.ts";
import type { ReportProgress, WorkerApi } from "./serve-worker.ts";

/** A call that has killed this many workers would kill the next too. */
const ATTEMPTS = 3;
const WORKER_BYTES = 2 ** 30;
/** How long a worker has to end its own children and leave, before it is killed. */
const GRACE_MS = 3000;
/** The collector's helper threads would take the cores of the other workers. */
const NODE_FLAGS = ["--single-threaded-gc"];

interface Worker<Api> extends Child<Api> {
  started: Promise<void>;
}

/** One for each core that this process may use, as far as its memory goes. */
export function defaultWorkers(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(bytes / WORKER_BYTES)));
}

/**
 * Processes that run the file `entry`, which calls `serveCalls`; each starts when it is first needed. They are not
 * threads, because ONNX Runtime crashes when a second thread loads it.
 *
 * tinypool 2.2's child-process mode cannot stand in. It pipes a worker's stdout into ours, which would spoil `--json`,
 * and ends workers by a signal, so that no exit handler stops the monitors that they started. It retries no call whose
 * worker died, and a call costs no less (88 µs of the parent's time, against 72).
 */
export class WorkerPool<Setup, Input, Result> {
  readonly size: number;
  readonly #entry: string;
  readonly #setup: Setup;
  readonly #workers = new Map<number, Worker<WorkerApi<Setup, Input, Result>>>();
  /** For each worker, the progress callback of its current call. */
  readonly #listeners: (ReportProgress | undefined)[] = [];
  readonly #freeSlots: number[];
  readonly #waiting: ((slot: number) => void)[] = [];
  #closed = false;

  constructor(entry: string, setup: Setup, size = defaultWorkers()) {
    this.size = size;
    this.#entry = entry;
    this.#setup = setup;
    this.#freeSlots = Array.from({ length: size }, (_, slot) => slot);
  }

  /** Calls start in the order they are made. One whose worker dies is given to a new worker. */
  async call(input: Input, advance?: ReportProgress): Promise<Result> {
    const slot = this.#freeSlots.pop() ?? (await new Promise<number>((take) => this.#waiting.push(take)));
    this.#listeners[slot] = advance;
    try {
      for (let attempt = 1; !this.#closed; attempt++) {
        const worker = this.#workers.get(slot) ?? this.#start(slot);
        try {
          await worker.started;
          return await worker.call.answer(input);
        } catch (error) {
          if ((error as BedtwinError).code !== "worker-died") throw error;
          this.#workers.delete(slot);
          if (attempt === ATTEMPTS) throw error;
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
    const dismissals = [...this.#workers.values()].map(async ({ call, ended, stop }) => {
      const deadline = setTimeout(stop, GRACE_MS);
      // A worker that has left cannot answer.
      await call.leave().catch(() => ended);
      clearTimeout(deadline);
    });
    await Promise.all(dismissals);
  }

  #start(slot: number): Worker<WorkerApi<Setup, Input, Result>> {
    const advance: ReportProgress = (steps) => this.#listeners[slot]?.(steps);
    const child = startChild<WorkerApi<Setup, Input, Result>>("worker", this.#entry, { advance }, NODE_FLAGS);
    const threads = Math.max(1, Math.floor(availableParallelism() / this.size));
    const worker = { ...child, started: child.call.start(this.#setup, { threads }) };
    this.#workers.set(slot, worker);
    return worker;
  }
}
