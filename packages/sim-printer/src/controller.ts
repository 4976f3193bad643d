import { EventEmitter } from "node:events";
import {
  type Intervention,
  type Order,
  type Phase,
  type PrinterState,
  type Verdict,
  countPixels,
  refusal,
} from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import type { Clock } from "./clock.ts";
import { Cycle, isSameMoment } from "./cycle.ts";
import { Feed, type ServedFrame } from "./feed.ts";
import type { Pace } from "./pace.ts";
import { Watchdog } from "./watchdog.ts";

export interface ControllerOptions {
  /** The name of this run of the job. */
  build: string;
  clock: Clock;
  pace: Pace;
  /** Build only this many layers. */
  layers?: number;
}

/** A joined client that says nothing for this long is dropped. */
export const SILENCE_MS = 20_000;
/** A layer that a monitor still rejects after this many strokes needs a person. */
const MAX_ATTEMPTS = 5;

/** Decides when the machine may take its next step, from its monitor's verdicts and its operator's orders. */
export class Controller extends EventEmitter<{ change: []; join: []; error: [unknown] }> {
  readonly build: string;
  readonly cycle: Cycle;
  readonly feed: Feed;
  /** The operator's orders that were accepted, oldest first. */
  readonly log: { atMs: number; layer: number; order: Order }[] = [];
  readonly #clock: Clock;
  readonly #pace: Pace;
  readonly #watchdog: Watchdog;
  /** The one client whose verdicts count. */
  #monitor?: string;
  #isJudged = true;
  #pause?: { reason: string; untilMonitorJoins: boolean };
  #abortReason = "";
  /** Who wants the layer spread again. Only the operator's wish moves a paused machine. */
  #recoatFor?: "monitor" | "operator";
  /** What the present layer melts, which sets how long its exposure takes. */
  #areaMm2 = 0;
  /** When the machine last began to work on a step; undefined while it is switched off. */
  #stepBeganMs?: number;
  #cancelStep?: () => void;

  constructor(simulation: Simulation, { build, clock, pace, layers }: ControllerOptions) {
    super();
    this.build = build;
    this.cycle = new Cycle(simulation, clock, layers);
    this.feed = new Feed(clock);
    this.#clock = clock;
    this.#pace = pace;
    this.#watchdog = new Watchdog(clock, SILENCE_MS, (client) => this.leave(client, "went silent"));
  }

  get state(): PrinterState {
    return this.cycle.outcome ?? (this.#pause ? "paused" : "building");
  }

  /** Why the machine is not building, in one sentence. */
  get reason(): string {
    if (this.state === "crashed") return "The recoater jammed.";
    if (this.state === "stopped") return this.#abortReason || "The operator aborted the build.";
    return this.state === "paused" ? this.#pause!.reason : "";
  }

  get isAwaitingVerdict(): boolean {
    return this.#monitor !== undefined && !this.#isJudged;
  }

  /** Whether the machine is paused with nothing left to do but wait for a person. */
  get needsOperator(): boolean {
    return this.state === "paused" && !this.isAwaitingVerdict && this.#recoatFor !== "operator";
  }

  start(): void {
    this.#stepBeganMs ??= this.#clock.nowMs();
    this.#changed();
  }

  /** Switches the machine off where it stands. */
  stop(): void {
    this.#stepBeganMs = undefined;
    this.#schedule();
    this.#watchdog.stop();
    this.feed.end();
  }

  /** From now on the client misses no frame. Returns the sequence number to read on from. */
  join(client: string, observeOnly: boolean): number {
    if (!observeOnly) {
      if ((this.#monitor ?? client) !== client) throw refusal("monitor-present");
      this.#monitor = client;
      this.#isJudged = this.feed.lastSequence === 0;
      if (this.#pause?.untilMonitorJoins) this.#pause = undefined;
    }
    this.#watchdog.heard(client);
    const after = this.feed.join(client);
    this.emit("join");
    this.#changed();
    return after;
  }

  leave(client: string, how: "went silent" | "disconnected"): void {
    this.#watchdog.forget(client);
    this.feed.leave(client);
    if (client === this.#monitor) {
      this.#monitor = undefined;
      this.#pause ??= { reason: `The monitor ${how}.`, untilMonitorJoins: true };
    }
    this.#changed();
  }

  /** Asking for what follows a frame also says that the client has finished with it. */
  nextFrame(client: string, after: number, waitMs: number): Promise<ServedFrame> {
    if (this.#watchdog.watches(client)) this.#watchdog.heard(client);
    this.feed.acknowledge(client, after);
    this.#schedule();
    return this.feed.next(after, Math.min(waitMs, SILENCE_MS / 2));
  }

  judge(client: string, verdict: Verdict): void {
    if (client !== this.#monitor) throw refusal("not-joined");
    if (this.#isJudged || verdict.build !== this.build || !isSameMoment(verdict, this.cycle.moment))
      throw refusal("stale-verdict");
    this.#watchdog.heard(client);
    this.#isJudged = true;
    const { action, reason, attempt } = verdict;
    if (action === "pause") return this.pause(reason || "The monitor asked for a pause.");
    if (action === "recoat" && this.cycle.isCoated) {
      if (attempt >= MAX_ATTEMPTS) return this.pause(`${attempt} recoats did not help. ${reason}`.trim());
      this.#recoatFor ??= "monitor";
    }
    this.#changed();
  }

  /** Carries out an operator's order, and logs it. */
  obey(order: Order): void {
    if (this.cycle.outcome) throw refusal("build-over");
    if (order.action === "pause") this.pause("The operator paused the build.");
    else if (order.action === "resume") this.resume();
    else if (order.action === "recoat") this.recoat();
    else this.act(order);
    this.#note(order);
  }

  pause(reason: string): void {
    this.#pause = { reason, untilMonitorJoins: false };
    this.#changed();
  }

  resume(): void {
    this.cycle.simulation.act({ action: "resume" });
    this.#pause = undefined;
    this.#changed();
  }

  /** Spreads the present layer again. A paused machine makes the stroke and stays paused. */
  recoat(): void {
    if (!this.cycle.isCoated) throw refusal("nothing-to-recoat");
    this.#recoatFor = "operator";
    this.#schedule();
  }

  act(intervention: Intervention): void {
    const { simulation } = this.cycle;
    if (
      intervention.action === "exclude-part" &&
      !simulation.plan.parts.some(({ id }) => id === intervention.part)
    )
      throw refusal("unknown-part");
    if (intervention.action === "abort") this.#abortReason = this.reason;
    simulation.act(intervention);
    this.#changed();
  }

  #note(order: Order): void {
    this.log.push({ atMs: this.#clock.nowMs(), layer: this.cycle.moment.layer, order });
  }

  /** The scenario's own operator waits for the verdict, as a person would. */
  #followScript(): void {
    const { simulation } = this.cycle;
    if (this.#stepBeganMs === undefined || this.isAwaitingVerdict) return;
    const reason = this.reason;
    for (const order of simulation.followScript()) {
      if (order.action === "resume") this.#pause = undefined;
      if (order.action === "abort" && this.#pause) this.#abortReason = reason;
      this.#note(order);
    }
    if (simulation.isRecoatScripted && this.#recoatFor !== "operator" && (this.#pause || !this.#recoatFor)) {
      this.#recoatFor = "operator";
      this.#note({ action: "recoat" });
    }
  }

  #changed(): void {
    this.#followScript();
    if (this.cycle.outcome) this.feed.end();
    this.#schedule();
    this.emit("change");
  }

  /** Sets a timer for the next step, if nothing stands in its way. */
  #schedule(): void {
    this.#cancelStep?.();
    this.#cancelStep = undefined;
    if (this.#stepBeganMs === undefined || this.cycle.outcome) return;
    if (this.isAwaitingVerdict || this.feed.isFull || this.needsOperator) return;
    const phase = this.cycle.isCoated && !this.#recoatFor ? "exposure" : "recoat";
    const dueMs = this.#stepBeganMs + this.#pace(phase, this.#areaMm2);
    this.#cancelStep = this.#clock.after(dueMs - this.#clock.nowMs(), () => this.#step(phase));
  }

  #step(phase: Phase): void {
    this.#stepBeganMs = this.#clock.nowMs();
    this.#recoatFor = undefined;
    try {
      const frames = this.cycle.step(phase);
      if (frames.length > 0) {
        const reference = this.cycle.simulation.reference(this.cycle.moment.layer);
        this.#areaMm2 = countPixels(reference) * this.cycle.simulation.plan.grid.mmPerPx ** 2;
        this.#isJudged = false;
        this.feed.publish(frames, reference);
      }
      this.#changed();
    } catch (error) {
      this.emit("error", error);
    }
  }
}
