import { type RecordedFrame, refusal, type Spans } from "@bedtwin/scene";
import type { Clock } from "./clock.ts";
import { Feed, type ServedFrame } from "./feed.ts";
import { Watchdog } from "./watchdog.ts";

/** Below the 15 s after which most clients give a call up. */
const LONGEST_WAIT_MS = 10_000;

/** Who has joined, how far each has read, and whether the monitor still owes a verdict. */
export class Handshake {
  readonly feed: Feed;
  readonly silenceMs: number;
  /** The one client whose verdicts count. */
  monitor?: string;
  readonly #clock: Clock;
  readonly #watchdog: Watchdog;
  /** Those that were dropped for their silence, and have to be told so. */
  readonly #dropped = new Set<string>();
  /** Undefined once the present moment has its verdict. */
  #askedMs?: number;

  constructor(clock: Clock, silenceMs: number, onSilence: (client: string) => void) {
    this.feed = new Feed(clock);
    this.silenceMs = silenceMs;
    this.#clock = clock;
    this.#watchdog = new Watchdog(clock, silenceMs, (client) => {
      this.#dropped.add(client);
      onSilence(client);
    });
  }

  get isAwaitingVerdict(): boolean {
    return this.monitor !== undefined && this.#askedMs !== undefined;
  }

  hasJoined(client: string): boolean {
    return this.#watchdog.watches(client);
  }

  join(client: string, observeOnly: boolean): void {
    if (!observeOnly) {
      if ((this.monitor ?? client) !== client) throw refusal("monitor-present");
      this.monitor = client;
    }
    this.#dropped.delete(client);
    this.#watchdog.heard(client);
    this.feed.join(client);
  }

  leave(client: string): void {
    this.#watchdog.forget(client);
    this.feed.leave(client);
    if (client === this.monitor) this.monitor = undefined;
  }

  stop(): void {
    this.#watchdog.stop();
    this.feed.end();
  }

  /** A new moment has begun, and the monitor has its full time for it. */
  awaitVerdict(): void {
    this.#askedMs = this.#clock.nowMs();
    if (this.monitor) this.#watchdog.heard(this.monitor);
  }

  /** Offers the present moment's frames. A moment of which a replay has none needs no verdict. */
  publish(frames: RecordedFrame[], reference: Spans): void {
    if (frames.length === 0) return void (this.#askedMs = undefined);
    if (this.#askedMs !== undefined) this.awaitVerdict();
    this.feed.publish(frames, reference);
  }

  /** Asking again and again is no sign of life from a client that holds the machine up. */
  async nextFrame(client: string, after: number, waitMs: number): Promise<ServedFrame> {
    if (this.#dropped.has(client)) throw refusal("not-joined");
    const hasAdvanced = this.feed.acknowledge(client, after);
    const owes = after < this.feed.lastSequence || (client === this.monitor && this.isAwaitingVerdict);
    if (this.hasJoined(client) && (hasAdvanced || !owes)) this.#watchdog.heard(client);
    return this.feed.next(after, Math.min(waitMs, LONGEST_WAIT_MS, this.silenceMs / 2));
  }

  /** Takes the one verdict that the present moment gets. Returns how long it was waited for. */
  accept(client: string, namesPresentMoment: boolean): number {
    if (client !== this.monitor) throw refusal("not-joined");
    if (this.#askedMs === undefined || !namesPresentMoment) throw refusal("stale-verdict");
    const waitedMs = this.#clock.nowMs() - this.#askedMs;
    this.#askedMs = undefined;
    this.#watchdog.heard(client);
    return waitedMs;
  }
}
