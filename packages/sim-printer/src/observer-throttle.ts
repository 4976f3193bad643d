import { setImmediate } from "node:timers/promises";
import type { Clock } from "./clock.ts";
import type { ServedFrame } from "./frame-buffer.ts";

/** A dozen frames a second, which take some 3% from a machine that has no time to spare. */
const BUSY_BYTES_PER_MS = 15_000;

/** Lets the build go first. Clients that have not joined get their frames in turn, and few while a step is due. */
export class ObserverThrottle {
  readonly #clock: Clock;
  readonly #stepDueMs: () => number;
  #lastTurn: Promise<unknown> = Promise.resolve();
  /** When the last frame has been paid for. */
  #paidMs = -Infinity;

  constructor(clock: Clock, stepDueMs: () => number) {
    this.#clock = clock;
    this.#stepDueMs = stepDueMs;
  }

  /** Settles when the frame may be sent. */
  async serve(frame: ServedFrame): Promise<ServedFrame> {
    const { data } = await frame.picture();
    await (this.#lastTurn = this.#lastTurn.then(() => this.#wait(data.length)));
    return frame;
  }

  async #wait(bytes: number): Promise<void> {
    let nowMs: number;
    do {
      await setImmediate();
      nowMs = this.#clock.nowMs();
    } while (nowMs >= this.#stepDueMs() && nowMs < this.#paidMs);
    this.#paidMs = nowMs + bytes / BUSY_BYTES_PER_MS;
  }
}
