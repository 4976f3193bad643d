import { type Inputs, type Method, type Outputs, refusal } from "@bedtwin/protocol";
import type { LinkFault } from "@bedtwin/scene";
import { Simulation } from "@bedtwin/synth-data";
import type { Controller } from "../controller.ts";
import type { PrinterServer, LinkInterceptor } from "../opcua/options.ts";
import type { BuildHost } from "../build-host.ts";
import { FrameFaults } from "./frame-faults.ts";
import { linkFaultsOf } from "./schedule.ts";

type Cue = Extract<LinkFault, { on: string }>["on"];
type Answer = (inputs: object) => Promise<object>;

/** Stands between a printer's server and its controller, and brings about the link faults of each build's scenario. */
export class FaultyLink implements LinkInterceptor {
  /** The present build's faults that have struck, oldest first. */
  struck: LinkFault[] = [];
  /** The server whose sockets it cuts. */
  server?: Pick<PrinterServer, "drop" | "restart">;
  readonly #buildHost: BuildHost;
  #waiting: LinkFault[] = [];
  #frames = new FrameFaults();
  #cutCount = 0;
  #badStatusPeriod?: { untilMs: number; cancel(): void };
  /** Each ends one delay. */
  readonly #delays = new Map<Promise<void>, () => void>();

  constructor(buildHost: BuildHost) {
    this.#buildHost = buildHost;
    this.#follow(buildHost.on("load", (controller) => this.#follow(controller)).controller);
  }

  get isSound(): boolean {
    return !this.#badStatusPeriod;
  }

  async call(method: Method, inputs: object, answer: Answer): Promise<object> {
    const cutCount = this.#cutCount;
    const { Layer, Phase } = inputs as Inputs<"Monitor.Verdict">;
    const pass = async (cue: Cue): Promise<void> => {
      if (method === "Monitor.Verdict" || method === "Monitor.Report") this.#strike(Layer, Phase, cue);
      while (this.#delays.size > 0) await Promise.all(this.#delays.keys());
      if (!this.isSound || this.#cutCount !== cutCount) throw refusal("line-fault");
    };
    await pass("verdict");
    if (method === "Monitor.NextFrame") {
      return this.#frames.next(inputs as Inputs<"Monitor.NextFrame">, async (asked) => {
        const frame = await answer(asked).finally(() => pass("frame"));
        return frame as Outputs<"Monitor.NextFrame">;
      });
    }
    const outputs = await answer(inputs);
    await pass("receipt");
    return outputs;
  }

  /** Lets go of the calls that are being held, so that no timer outlives the printer. */
  close(): void {
    for (const end of this.#delays.values()) end();
    this.#badStatusPeriod?.cancel();
  }

  #follow(controller: Controller): void {
    const { simulation } = controller.cycle;
    const isScripted = simulation instanceof Simulation;
    this.#waiting = isScripted ? linkFaultsOf(simulation.scenario, simulation.plan.layerCount) : [];
    [this.struck, this.#frames] = [[], new FrameFaults()];
    controller.on("step", () =>
      this.#strike(controller.cycle.moment.layer, controller.cycle.moment.phase, "frame"),
    );
  }

  #strike(layer: number, phase: string, cue: Cue): void {
    const due = this.#waiting.filter(
      (fault) =>
        fault.layer === layer && fault.phase === phase && ("on" in fault ? fault.on : "frame") === cue,
    );
    if (due.length === 0) return;
    this.#waiting = this.#waiting.filter((fault) => !due.includes(fault));
    this.struck.push(...due);
    for (const fault of due) this.#begin(fault);
  }

  #begin(fault: LinkFault): void {
    const { controller } = this.#buildHost;
    switch (fault.kind) {
      case "dropped-connection":
        this.#cutCount++;
        return this.server!.drop();
      case "restart":
        this.#cutCount++;
        this.server!.drop();
        return void this.server!.restart(1000 * fault.seconds).catch((error) =>
          controller.emit("error", error),
        );
      case "delay":
        return this.#delay(1000 * fault.seconds);
      case "bad-status":
        return this.#reportBadStatusFor(1000 * fault.seconds);
      case "clock-jump":
        controller.clockSkewMs += 1000 * fault.seconds;
        return;
      default:
        return this.#frames.add(fault, controller.cycle.moment.attempt);
    }
  }

  /** Gives the printer's variables a bad status for a while. Subscribers are notified when that begins and ends. */
  #reportBadStatusFor(forMs: number): void {
    const { clock } = this.#buildHost;
    const untilMs = clock.nowMs() + forMs;
    if (this.#badStatusPeriod && this.#badStatusPeriod.untilMs >= untilMs) return;
    const recover = (): void => {
      this.#badStatusPeriod = undefined;
      this.#buildHost.controller.emit("change");
    };
    this.#badStatusPeriod?.cancel();
    this.#badStatusPeriod = { untilMs, cancel: clock.after(forMs, recover) };
    this.#buildHost.controller.emit("change");
  }

  #delay(delayMs: number): void {
    let resolve!: () => void;
    const over = new Promise<void>((given) => (resolve = given));
    const end = (): void => {
      cancel();
      this.#delays.delete(over);
      resolve();
    };
    const cancel = this.#buildHost.clock.after(delayMs, end);
    this.#delays.set(over, end);
  }
}
