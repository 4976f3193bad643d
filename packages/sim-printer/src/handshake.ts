import { refusal } from "@bedtwin/protocol";
import type { RecordedFrame, Spans } from "@bedtwin/scene";
import type { Clock } from "./clock.ts";
import { FrameBuffer, type ServedFrame } from "./frame-buffer.ts";
import { Watchdog } from "./watchdog.ts";

/** Below the 15 s after which most clients give a call up. */
const LONGEST_WAIT_MS = 10_000;

/** Who has joined, how far each has read, and whether the monitor still owes a verdict. */
export class Handshake {
  readonly feed: FrameBuffer;
  readonly silenceMs: number;
  /** The one client whose verdicts count. */
  monitor?: string;
  readonly #clock: Clock;
  readonly #watchdog: Watchdog;
  /** The last frame that each joined client has finished with. */
  readonly #progress = new Map<string, number>();
  /** Those that were dropped for their silence, and have to be told so. */
  readonly #dropped = new Set<string>();
  /** Undefined once the present moment has its verdict. */
  #askedMs?: number;

  constructor(clock: Clock, silenceMs: number, onSilence: (client: string) => void) {
    this.feed = new FrameBuffer(clock);
    this.silenceMs = silenceMs;
    this.#clock = clock;
    this.#watchdog = new Watchdog(clock, silenceMs, (client) => {
      // A monitor that waits on a subscription says nothing through a long exposure or a pause.
      if (client === this.monitor && !this.isAwaitingVerdict) return;
      this.#dropped.add(client);
      onSilence(client);
    });
  }

  get isAwaitingVerdict(): boolean {
    return this.monitor !== undefined && this.#askedMs !== undefined;
  }

  /** Whether one more look at the bed could push out a frame that a joined observer still needs. */
  get isFull(): boolean {
    return this.#isAnyObserverBefore(this.feed.lastAtRisk);
  }

  /** Whether anyone who has joined has yet to read or judge a frame. */
  get isInUse(): boolean {
    return this.isAwaitingVerdict || this.#isAnyObserverBefore(this.feed.lastSequence);
  }

  hasJoined(client: string): boolean {
    return this.#progress.has(client);
  }

  join(client: string, observeOnly: boolean): void {
    if (!observeOnly) {
      if (this.monitor && this.monitor !== client) this.#dropSilentMonitor(this.monitor);
      this.monitor = client;
    }
    this.#dropped.delete(client);
    this.#watchdog.heard(client);
    this.#progress.set(client, this.feed.oldestSequence - 1);
  }

  leave(client: string): void {
    this.#watchdog.forget(client);
    this.#progress.delete(client);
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

  /** Repeated requests do not reset the watchdog of a client that is holding the machine up. */
  async nextFrame(client: string, after: number, waitMs: number): Promise<ServedFrame> {
    if (this.#dropped.has(client)) throw refusal("not-joined");
    const before = this.#progress.get(client);
    if (before !== undefined) {
      this.#progress.set(client, after);
      const owes = after < this.feed.lastSequence || (client === this.monitor && this.isAwaitingVerdict);
      if (after > before || !owes) this.#watchdog.heard(client);
    }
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

  /**
   * Lets a new monitor replace one that has been silent for the timeout. That one may be dead even if no verdict is
   * due.
   */
  #dropSilentMonitor(monitor: string): void {
    if (!this.#watchdog.isOverdue(monitor)) throw refusal("monitor-present");
    this.#dropped.add(monitor);
    this.leave(monitor);
  }

  /** The monitor is left out: the machine waits only for its verdicts, since it may never request a frame. */
  #isAnyObserverBefore(sequence: number): boolean {
    return [...this.#progress].some(([client, after]) => client !== this.monitor && after < sequence);
  }
}
