// The printer's side of a run under any monitor but bedtwin's own, which stores its results itself.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { OperatorAction, PrinterStatus } from "@bedtwin/monitor";
import {
  BedtwinError,
  type EncodedFrame,
  isSameMoment,
  momentOf,
  type Outcome,
  type Spans,
  type Verdict,
} from "@bedtwin/scene";
import type { Printer } from "@bedtwin/sim-printer";
import { loadMonitor, type MonitorChoice, monitorName } from "../monitors/choice.ts";
import { GRACE_MS } from "../monitors/command.ts";

/** A verdict as the printer received it, with what it was about. */
export interface ReceivedVerdict {
  verdict: Verdict;
  waitedMs: number;
  /** One for each lamp; none if the monitor had shut the camera. */
  pictures: EncodedFrame[];
  reference: Spans;
  /** What the monitor wrote to stderr since its previous verdict. */
  stderr: string;
}

/** The printer's state, and the operator's actions since the previous update. */
export interface PrinterUpdate {
  status: PrinterStatus;
  actions: OperatorAction[];
  outcome?: Outcome;
}

/** Of what a monitor writes during one frame, so much of the end is kept. */
const STDERR_CHARACTERS = 8000;
/** With more than so many events unread, each further one delays the printer's next step by this long. */
const BACKLOG = { events: 8, delayMs: 25 };

/** Starts the monitor, and queues what the printer hears for the process that keeps the store. */
export class MonitorHost {
  readonly #printer: Printer;
  readonly #queue: Promise<ReceivedVerdict | PrinterUpdate>[] = [];
  readonly #stop = new AbortController();
  #wake?: () => void;
  #left?: Promise<void>;
  #stderr = "";
  #lastStatus = "";
  #actionsSent = 0;

  constructor(printer: Printer) {
    this.#printer = printer;
    const { controller } = printer;
    controller.on("verdict", (verdict, waitedMs) => this.#push(this.#receive(verdict, waitedMs)));
    // A verdict's change comes before the verdict itself.
    controller.on("change", () => setImmediate(() => this.#update()));
    controller.on("error", (error) => this.#push(Promise.reject(error)));
    this.#update();
  }

  /** How long the printer should wait for the store to catch up. */
  get delayMs(): number {
    return BACKLOG.delayMs * Math.max(0, this.#queue.length - BACKLOG.events);
  }

  /** The run fails if the monitor ends early, or keeps the printer waiting for `timeoutS` seconds. */
  async start(choice: MonitorChoice, timeoutS: number): Promise<void> {
    const { address, controller } = this.#printer;
    const fail = (what: string): void => {
      const message = `The monitor ${monitorName(choice)} ${what}.`;
      if (!this.#isOver) this.#push(Promise.reject(new BedtwinError("monitor-failed", message)));
    };
    const where = (): string => `in layer ${controller.cycle.moment.layer}`;
    const deadline = setTimeout(() => {
      const next = `in ${timeoutS} s. If it is only slow, raise --timeout`;
      if (!controller.hasStarted) fail(`never joined the printer ${next}`);
      else if (controller.isAwaitingVerdict || controller.isWaitingForMonitor)
        fail(`gave no verdict ${where()} ${next}`);
    }, 1000 * timeoutS);
    controller.on("change", () => controller.isWaitingForMonitor || deadline.refresh());
    const monitor = await loadMonitor(choice);
    const onStderr = (text: string): void =>
      void (this.#stderr = (this.#stderr + text).slice(-STDERR_CHARACTERS));
    this.#left = monitor(address, this.#stop.signal, onStderr).then(
      () => fail(`left ${where()}`),
      ({ message }: Error) =>
        fail(`crashed ${controller.hasStarted ? where() : "before it joined"} (${message})`),
    );
  }

  async next(): Promise<ReceivedVerdict | PrinterUpdate> {
    while (this.#queue.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
    return this.#queue.shift()!;
  }

  /** Ends the monitor and all that it started. Returns what it wrote after its last verdict. */
  async stop(): Promise<string> {
    setTimeout(() => this.#stop.abort(), this.#isOver ? GRACE_MS : 0);
    await this.#left;
    return this.#stderr;
  }

  get #isOver(): boolean {
    const { cycle, isAwaitingVerdict } = this.#printer.controller;
    return cycle.outcome === "stopped" || (Boolean(cycle.outcome) && !isAwaitingVerdict);
  }

  #push(event: Promise<ReceivedVerdict | PrinterUpdate>): void {
    // Whoever takes it from the queue hears of its failure.
    event.catch(() => {});
    this.#queue.push(event);
    this.#wake?.();
  }

  async #receive(verdict: Verdict, waitedMs: number): Promise<ReceivedVerdict> {
    const { feed, cycle } = this.#printer.controller;
    const frames = feed.latest.filter((frame) => isSameMoment(frame, verdict));
    const reference = cycle.simulation.reference(verdict.layer);
    // Its pipe and its socket may be read in either order.
    await nextTurn();
    const stderr = this.#stderr;
    this.#stderr = "";
    const pictures = await Promise.all(frames.map((frame) => frame.picture()));
    return { verdict, waitedMs, pictures, reference, stderr };
  }

  #update(): void {
    const { address, controller } = this.#printer;
    const { state, cycle, log } = controller;
    const { dose, exposure } = cycle.simulation.settings;
    const reason =
      controller.hasStarted || cycle.outcome
        ? controller.reason
        : `Waiting for the monitor to join ${address}`;
    const excluded = [...cycle.simulation.excluded];
    const status = {
      state,
      reason,
      excluded,
      dose,
      exposure,
      ...(state === "paused" && { pausedAt: momentOf(cycle.moment) }),
    };
    const outcome = this.#isOver ? cycle.outcome : undefined;
    const summary = JSON.stringify([status, outcome, log.length]);
    if (summary === this.#lastStatus) return;
    this.#lastStatus = summary;
    const actions = log.slice(this.#actionsSent).map(({ atMs, layer, order: { action, ...fields } }) => ({
      at: new Date(atMs).toISOString(),
      layer,
      action,
      part: null,
      dose: null,
      exposure: null,
      ...fields,
    }));
    this.#actionsSent = log.length;
    this.#push(Promise.resolve({ status, actions, outcome }));
  }
}
