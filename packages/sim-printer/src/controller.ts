import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { type PrinterState, refusal } from "@bedtwin/protocol";
import {
  type Intervention,
  isSameMoment,
  type Moment,
  type Order,
  type Phase,
  type Verdict,
} from "@bedtwin/scene";
import { CameraControls } from "./camera-controls.ts";
import type { Clock } from "./clock.ts";
import { LayerCycle, type ChamberProcess } from "./layer-cycle.ts";
import type { FrameBuffer, ServedFrame } from "./frame-buffer.ts";
import { Handshake } from "./handshake.ts";
import { ObserverThrottle } from "./observer-throttle.ts";
import type { Pace } from "./pace.ts";
import { StepTimer } from "./step-timer.ts";

export interface ControllerOptions {
  /** The name of this run of the job. */
  build: string;
  clock: Clock;
  pace: Pace;
  /** Build only this many layers. */
  layers?: number;
  /** A joined client that makes no headway for this long is dropped. */
  silenceMs?: number;
  /** Wait for each verdict, and then go on whatever it says. */
  ignoreVerdicts?: boolean;
}

export interface ControllerEvents {
  change: [];
  join: [];
  /** The recoater or the laser has done its work. */
  step: [];
  /** A verdict has taken effect, so long after its frames were taken. No further step has been made. */
  verdict: [verdict: Verdict, waitedMs: number];
  error: [unknown];
}

/** An order, with the moment of the build that the operator was looking at. */
export interface AnsweringOrder {
  build: string;
  moment: Moment;
  order: Order;
  /** Ends the pause too, before the machine takes another step. */
  thenResume: boolean;
}

export const SILENCE_MS = 20_000;
/** A layer that a monitor still rejects after this many strokes needs a person. */
const MAX_ATTEMPTS = 5;

/** Decides when the machine may take its next step, from its monitor's verdicts and its operator's orders. */
export class Controller extends EventEmitter<ControllerEvents> {
  readonly build: string;
  readonly cycle: LayerCycle;
  readonly camera: CameraControls;
  readonly handshake: Handshake;
  /** The operator's orders that were accepted, oldest first. */
  readonly log: { atMs: number; layer: number; order: Order }[] = [];
  /** How wrong the machine's calendar clock is. It shows in every time that is published, and never in the pace. */
  clockSkewMs = 0;
  readonly #clock: Clock;
  readonly #pace: Pace;
  readonly #ignoresVerdicts: boolean;
  readonly #timer: StepTimer;
  readonly #spareTime: ObserverThrottle;
  /** Why it is paused until an operator resumes it. */
  #pause?: string;
  /** Why it is paused until a monitor joins. */
  #monitorLoss?: string;
  #abortReason = "";
  /** Who wants the layer spread again. Only the operator's wish moves a paused machine. */
  #recoatFor?: "monitor" | "operator";
  /** The last order that was carried out, if it named its moment. */
  #lastAnswer?: AnsweringOrder;

  constructor(
    simulation: ChamberProcess,
    { build, clock, pace, layers, silenceMs = SILENCE_MS, ignoreVerdicts = false }: ControllerOptions,
  ) {
    super();
    this.build = build;
    this.cycle = new LayerCycle(simulation, clock, layers);
    this.handshake = new Handshake(clock, silenceMs, (client) => this.leave(client, "went silent"));
    this.camera = new CameraControls(this.cycle, this.handshake, () => this.#changed());
    this.#clock = clock;
    this.#pace = pace;
    this.#ignoresVerdicts = ignoreVerdicts;
    this.#timer = new StepTimer(clock);
    this.#spareTime = new ObserverThrottle(clock, () => this.#timer.dueMs);
  }

  get feed(): FrameBuffer {
    return this.handshake.feed;
  }

  /** The time that the machine puts on what it publishes. */
  get calendarMs(): number {
    return this.#clock.nowMs() + this.clockSkewMs;
  }

  get state(): PrinterState {
    return this.cycle.outcome ?? ((this.#pause ?? this.#monitorLoss) ? "paused" : "building");
  }

  /** Why the machine is not building, in one sentence. */
  get reason(): string {
    if (this.state === "crashed") return "The recoater jammed.";
    if (this.state === "stopped") return this.#abortReason || "The operator aborted the build.";
    return this.state === "paused" ? (this.#pause ?? this.#monitorLoss!) : "";
  }

  get isAwaitingVerdict(): boolean {
    return this.handshake.isAwaitingVerdict;
  }

  /** Whether the machine has lost its monitor, and will go on by itself when one joins. */
  get isWaitingForMonitor(): boolean {
    return this.state === "paused" && !this.#pause;
  }

  get hasStarted(): boolean {
    return this.#timer.isOn;
  }

  /** Whether another job could take this one's place without anyone missing anything. */
  get isIdle(): boolean {
    if (!this.cycle.outcome) return !this.hasStarted;
    return !this.handshake.isInUse;
  }

  /** Whether the machine is paused with nothing left to do but wait for a person. */
  get needsOperator(): boolean {
    return this.state === "paused" && !this.isAwaitingVerdict && this.#recoatFor !== "operator";
  }

  start(): void {
    this.#timer.switchOn();
    this.#changed();
  }

  /** Switches the machine off where it stands. */
  stop(): void {
    this.#timer.switchOff();
    this.handshake.stop();
  }

  /** From now on the client misses no frame. Returns the sequence number to read on from. */
  join(client: string, observeOnly: boolean): number {
    this.handshake.join(client, observeOnly);
    if (!observeOnly) this.#monitorLoss = undefined;
    this.emit("join");
    this.#changed();
    return this.feed.beforeLatest;
  }

  leave(client: string, how: "went silent" | "disconnected"): void {
    if (client === this.handshake.monitor) {
      const isBlind = how === "went silent" && this.camera.isBehind;
      this.#monitorLoss = isBlind
        ? "The camera took no frame for the monitor to judge."
        : `The monitor ${how}.`;
    }
    this.handshake.leave(client);
    this.#changed();
  }

  /** Asking for what follows a frame also says that the client has finished with it. */
  nextFrame(client: string, after: number, waitMs: number): Promise<ServedFrame> {
    const wasFull = this.handshake.isFull;
    const frame = this.handshake.nextFrame(client, after, waitMs);
    if (this.handshake.isFull !== wasFull) this.#schedule();
    return this.handshake.hasJoined(client) ? frame : frame.then((ready) => this.#spareTime.serve(ready));
  }

  judge(client: string, verdict: Verdict): void {
    const isPresent = verdict.build === this.build && isSameMoment(verdict, this.cycle.moment);
    const waitedMs = this.handshake.accept(client, isPresent);
    const { reason, attempt } = verdict;
    const action = this.#ignoresVerdicts ? "continue" : verdict.action;
    if (action === "pause") this.pause(reason || "The monitor asked for a pause.");
    else if (action !== "recoat" || !this.cycle.canRecoat) this.#changed();
    else if (attempt >= MAX_ATTEMPTS) this.pause(`${attempt} recoats did not help. ${reason}`.trim());
    else {
      this.#recoatFor ??= "monitor";
      this.#changed();
    }
    this.emit("verdict", verdict, waitedMs);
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

  /**
   * Like `obey`, but safe to repeat. A recoat or a resume is a decision about one judged frame, so it is refused at
   * any other moment. The other orders hold for the rest of their build.
   */
  answer(given: AnsweringOrder): void {
    if (isDeepStrictEqual(given, this.#lastAnswer)) return;
    const { build, moment, order, thenResume } = given;
    const isAboutFrame = thenResume || order.action === "resume" || order.action === "recoat";
    const isPresent = isSameMoment(moment, this.cycle.moment) && !this.isAwaitingVerdict;
    if (build !== this.build || (isAboutFrame && !isPresent)) throw refusal("stale-order");
    this.obey(order);
    if (thenResume && this.#pause && !this.cycle.outcome) this.obey({ action: "resume" });
    this.#lastAnswer = given;
  }

  pause(reason: string): void {
    this.#pause = reason;
    this.#changed();
  }

  /** Going on without a monitor that was lost meanwhile is a decision of its own, and takes a second call. */
  resume(): void {
    this.cycle.simulation.act({ action: "resume" });
    if (!this.#pause) this.#monitorLoss = undefined;
    this.#pause = undefined;
    this.#changed();
  }

  /** Spreads the present layer again. A paused machine makes the stroke and stays paused. */
  recoat(): void {
    if (!this.cycle.canRecoat) throw refusal("nothing-to-recoat");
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
    this.#lastAnswer = undefined;
    this.log.push({ atMs: this.calendarMs, layer: this.cycle.moment.layer, order });
  }

  /** The scenario's own operator waits for the verdict, as a person would. */
  #followScript(): void {
    const { simulation } = this.cycle;
    if (!this.hasStarted || this.isAwaitingVerdict || this.#monitorLoss) return;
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
    this.#timer.cancel();
    if (!this.hasStarted || this.cycle.outcome) return;
    if (this.isAwaitingVerdict || this.handshake.isFull || this.needsOperator) return;
    const phase = this.cycle.isCoated && !this.#recoatFor ? "exposure" : "recoat";
    this.#timer.set(this.#pace(phase, this.cycle.areaMm2), () => this.#step(phase));
  }

  #step(phase: Phase): void {
    this.#recoatFor = undefined;
    try {
      if (this.cycle.step(phase)) {
        // The pause's reason described the powder that this stroke has just replaced.
        if (this.#pause) this.#pause = `Layer ${this.cycle.moment.layer} has been spread again.`;
        this.handshake.awaitVerdict();
        this.camera.follow();
        this.emit("step");
      }
      this.#changed();
    } catch (error) {
      this.emit("error", error);
    }
  }
}
