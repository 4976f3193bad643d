import { type Child, type Remote, startChild } from "@bedtwin/runtime";
import { BedtwinError } from "@bedtwin/scene";
import pLimit from "p-limit";

const IDLE_MS = 120_000;

/** Slow work, done one job at a time in a process that is there only while it is of use. */
export class OnDemandProcess<Api> {
  #child?: Child<Api>;
  #idle?: NodeJS.Timeout;
  readonly #inTurn = pLimit(1);
  readonly #name: string;
  readonly #entry: string;
  readonly #closed: AbortSignal;

  constructor(name: string, entry: string, closed: AbortSignal) {
    this.#name = name;
    this.#entry = entry;
    this.#closed = closed;
    closed.addEventListener("abort", () => this.#stop());
  }

  /** A job whose page has `left` before its turn is not done, as each may take seconds. */
  run<T>(job: (call: Remote<Api>) => Promise<T>, left?: AbortSignal): Promise<T> {
    return this.#inTurn(async () => {
      if (left?.aborted) throw new BedtwinError("interrupted", "The page has left.");
      this.#closed.throwIfAborted();
      clearTimeout(this.#idle);
      try {
        return await job((this.#child ??= this.#start()).call);
      } finally {
        this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
      }
    });
  }

  #start(): Child<Api> {
    const child = startChild<Api>(this.#name, this.#entry);
    void child.ended.then(() => this.#child === child && this.#stop());
    return child;
  }

  #stop(): void {
    void this.#child?.stop();
    this.#child = undefined;
  }
}
