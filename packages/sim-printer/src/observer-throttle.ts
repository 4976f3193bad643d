import { setImmediate } from "node:timers/promises";
import type { Clock } from "./clock.ts";
import type { ServedFrame } from "./frame-buffer.ts";

/** About a dozen frames a second, which slows a build that runs at full speed by some 3%. */
const BUSY_BYTES_PER_MS = 15_000;

/**
 * Rate-limits frame requests so that they do not slow the build. Clients that have not joined are served in turn, and
 * slowly while a step is due.
 */
export class ObserverThrottle {
  readonly #clock: Clock;
  readonly #stepDueMs: () => number;
  #lastTurn: Promise<unknown> = Promise.resolve();
  /** The earliest time at which the next frame may be sent. */
  #nextAllowedMs = -Infinity;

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
    } while (nowMs >= this.#stepDueMs() && nowMs < this.#nextAllowedMs);
    this.#nextAllowedMs = nowMs + bytes / BUSY_BYTES_PER_MS;
  }
}
