import { refusal } from "@bedtwin/protocol";
import { type EncodedFrame, type Moment, type RecordedFrame, type Spans, sumBy } from "@bedtwin/scene";
// That of `node:zlib` gives the same number, and takes over twice as long.
import { crc32 } from "@node-rs/crc32";
import type { Clock } from "./clock.ts";

export interface ServedFrame extends Moment {
  /** Counts the build's frames from 1. */
  sequence: number;
  lamp: number;
  lampCount: number;
  /** What the layer was to melt when the frame was taken. */
  reference: Spans;
  /** Encoded once, however many clients ask. */
  picture(): Promise<EncodedFrame & { crc: number }>;
}

/** How many looks at the bed are kept whatever their size, and so how far a joined observer may fall behind. */
const LEAD_MOMENTS = 6;
/** Beyond those, older ones are kept for a client that comes back, up to both of these limits. */
const KEPT = { bytes: 64e6, moments: 256 };

/** The most recent frames. */
export class FrameBuffer {
  readonly #clock: Clock;
  readonly #waiting = new Set<() => void>();
  readonly #moments: { frames: ServedFrame[]; bytes: number }[] = [];
  #ended = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** The frames of the last look at the bed. */
  get latest(): ServedFrame[] {
    return this.#moments.at(-1)?.frames ?? [];
  }

  get lastSequence(): number {
    return this.latest.at(-1)?.sequence ?? 0;
  }

  get beforeLatest(): number {
    return this.lastSequence - this.latest.length;
  }

  get oldestSequence(): number {
    return this.#moments[0]?.frames[0].sequence ?? 1;
  }

  /** The last frame that one more look at the bed could push out. */
  get lastAtRisk(): number {
    return this.#moments.at(-LEAD_MOMENTS)?.frames.at(-1)?.sequence ?? 0;
  }

  /** Adds the frames of one moment. */
  publish(recorded: RecordedFrame[], reference: Spans): void {
    const first = this.lastSequence + 1;
    const frames = recorded.map(({ layer, phase, attempt, lamp, read }, index): ServedFrame => {
      let picture: ReturnType<ServedFrame["picture"]> | undefined;
      return {
        layer,
        phase,
        attempt,
        lamp,
        sequence: first + index,
        lampCount: recorded.length,
        reference,
        picture: () => (picture ??= read().then((encoded) => ({ ...encoded, crc: crc32(encoded.data) }))),
      };
    });
    const moments = this.#moments;
    moments.push({ frames, bytes: totalBytes(recorded) });
    while (
      moments.length > LEAD_MOMENTS &&
      (moments.length > KEPT.moments || totalBytes(moments) > KEPT.bytes)
    )
      moments.shift();
    for (const wake of this.#waiting) wake();
  }

  /** No more frames will come. Those that are here can still be read. */
  end(): void {
    this.#ended = true;
    for (const wake of this.#waiting) wake();
  }

  /** The oldest frame that came after another, waiting for one if need be. */
  async next(after: number, waitMs: number): Promise<ServedFrame> {
    if (after >= this.lastSequence && !this.#ended) await this.#news(waitMs);
    if (after >= this.lastSequence) throw refusal(this.#ended ? "build-over" : "no-frame-yet");
    return this.frame(Math.max(after + 1, this.oldestSequence));
  }

  frame(sequence: number): ServedFrame {
    const frames = this.#moments.findLast(({ frames }) => frames[0].sequence <= sequence)?.frames;
    const frame = frames?.[sequence - frames[0].sequence];
    if (!frame) throw refusal("frame-gone");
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

function totalBytes(items: { bytes: number }[]): number {
  return sumBy(items, ({ bytes }) => bytes);
}
