import { createRequire } from "node:module";
import { compareMoments, type StoredPicture } from "@bedtwin/monitor";
import { BedtwinError, type Child, InputError, type Moment, startChild } from "@bedtwin/scene";
import type { BuildIndex } from "../build-index.ts";
import { bedJpeg } from "../photo.ts";
import type { RedrawApi } from "./child.ts";

const IDLE_MS = 120_000;

/** Draws the frames that a simulated build did not keep, in a process that is there only while it is of use. */
export class Redrawer {
  #child?: Child<RedrawApi>;
  #queue: Promise<unknown> = Promise.resolve();
  #idle?: NodeJS.Timeout;
  readonly #closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.#closed = closed;
    closed.addEventListener("abort", () => this.#stop());
  }

  /** One whose page has `left` before its turn is not drawn, as each may take seconds. */
  redraw(
    index: BuildIndex,
    scenario: object,
    moment: Moment,
    lamp: number,
    left?: AbortSignal,
  ): Promise<StoredPicture> {
    const drawn = this.#queue.then(async () => {
      if (left?.aborted) throw new BedtwinError("interrupted", "The page has left.");
      clearTimeout(this.#idle);
      try {
        return await this.#drawAndCheck(index, JSON.stringify(scenario), moment, lamp);
      } finally {
        this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
      }
    });
    this.#queue = drawn.catch(() => {});
    return drawn;
  }

  /**
   * The nearest picture that was kept is drawn too, and must come out the same to the byte. A changed part file
   * or another version of bedtwin would otherwise pass off a different build's frame as this one's.
   */
  async #drawAndCheck(
    index: BuildIndex,
    scenario: string,
    moment: Moment,
    lamp: number,
  ): Promise<StoredPicture> {
    this.#closed.throwIfAborted();
    const kept = index.store.pictures.nearest(index.id, { ...moment, lamp });
    if (!kept) throw new InputError("not-replayed", "The build kept no picture to check a new one against.");
    const { call } = (this.#child ??= this.#start());
    const draw = async ({ layer, phase, attempt }: Moment): Promise<StoredPicture> => {
      const frames = await call.frames(scenario, { layer, phase, attempt });
      return { ...kept, ...frames[kept.lamp - 1], layer, phase, attempt, rectified: false };
    };
    const earlier = compareMoments(kept, moment) <= 0 && (await draw(kept));
    const picture = await draw(moment);
    const again = await bedJpeg(index, earlier || (await draw(kept)));
    if (again && Buffer.compare(again, kept.data) === 0) return picture;
    throw new InputError("not-replayed", "The scenario no longer gives this build's frames.");
  }

  #start(): Child<RedrawApi> {
    const child = startChild<RedrawApi>("replay", createRequire(import.meta.url).resolve("#redraw-child"));
    void child.ended.then(() => this.#child === child && this.#stop());
    return child;
  }

  #stop(): void {
    void this.#child?.stop();
    this.#child = undefined;
  }
}
