import { type Frame, type Spans, refusal } from "@bedtwin/scene";
import type { Clock } from "./clock.ts";

export interface ServedFrame extends Frame {
  /** Counts the build's frames from 1. */
  sequence: number;
  lampCount: number;
  /** What the layer was to melt when the frame was taken. */
  reference: Spans;
}

/** How many looks at the bed can be read again, and so how far a reader may fall behind. */
const KEPT_MOMENTS = 6;

/** The most recent frames, and how far each joined reader has come. */
export class Feed {
  readonly #clock: Clock;
  /** The last frame that each reader has finished with. */
  readonly #readers = new Map<string, number>();
  readonly #waiting = new Set<() => void>();
  #moments: ServedFrame[][] = [];
  #ended = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get lastSequence(): number {
    return this.#moments.at(-1)?.at(-1)?.sequence ?? 0;
  }

  /** Whether one more look at the bed would push out a frame that a reader still needs. */
  get isFull(): boolean {
    if (this.#moments.length < KEPT_MOMENTS) return false;
    return [...this.#readers.values()].some((after) => after < this.#moments[1][0].sequence - 1);
  }

  /** Adds the frames of one moment. */
  publish(frames: Frame[], reference: Spans): void {
    const first = this.lastSequence + 1;
    const served = frames.map((frame, index) => ({
      ...frame,
      sequence: first + index,
      lampCount: frames.length,
      reference,
    }));
    this.#moments = [...this.#moments.slice(1 - KEPT_MOMENTS), served];
    for (const wake of this.#waiting) wake();
  }

  /** No more frames will come. Those that are here can still be read. */
  end(): void {
    this.#ended = true;
    for (const wake of this.#waiting) wake();
  }

  /** Holds frames for a reader from the present moment on. Returns the sequence number just before it. */
  join(reader: string): number {
    const after = (this.#moments.at(-1)?.[0].sequence ?? 1) - 1;
    this.#readers.set(reader, after);
    return after;
  }

  leave(reader: string): void {
    this.#readers.delete(reader);
  }

  acknowledge(reader: string, after: number): void {
    if (this.#readers.has(reader)) this.#readers.set(reader, after);
  }

  /** The oldest frame that came after another, waiting for one if need be. */
  async next(after: number, waitMs: number): Promise<ServedFrame> {
    if (after >= this.lastSequence && !this.#ended) await this.#news(waitMs);
    const frame = this.#moments.flat().find(({ sequence }) => sequence > after);
    if (!frame) throw refusal(this.#ended ? "build-over" : "no-frame-yet");
    return frame;
  }

  #news(waitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.#waiting.delete(wake);
        resolve();
      };
      const cancel = this.#clock.after(waitMs, wake);
      this.#waiting.add(wake);
    });
  }
}
