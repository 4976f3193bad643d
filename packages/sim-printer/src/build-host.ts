import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { refusal } from "@bedtwin/protocol";
import { InputError, type Outcome, planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { type Clock, systemClock } from "./clock.ts";
import { Controller } from "./controller.ts";
import type { ChamberProcess } from "./layer-cycle.ts";
import { type Pace, timesRealTime } from "./pace.ts";

/**
 * A built-in scenario's name, a file's path, an object shaped like a scenario file, a `Simulation` or a `Replay`, or
 * a function that makes one of those two.
 */
export type JobSource = string | object | ChamberProcess | (() => Promise<ChamberProcess>);

export interface BuildOptions {
  /** A multiple of real time. By default the printer goes as fast as it can. */
  speed?: number;
  /** In place of `speed`. */
  pace?: Pace;
  /** Build only this many layers. */
  layers?: number;
  /** Spread no powder until a client has joined. This is the default when neither speed nor pace is given. */
  waitForMonitor?: boolean;
  /** A joined client that makes no progress for this long is dropped; 20 s by default. */
  silenceMs?: number;
  /** Wait for each verdict, and then go on whatever it says. */
  ignoreVerdicts?: boolean;
}

export interface BuildHostOptions extends BuildOptions {
  /** What a client may select, by name. */
  jobs?: Record<string, JobSource>;
  clock?: Clock;
  /** Hears what the printer's owner should know, one sentence at a time. */
  onNote?(note: string): void;
}

export interface Build {
  controller: Controller;
  /** Settles once the build has ended and every client has left, or another build has taken its place. */
  finished: Promise<Outcome>;
}

/** Holds the printer's current build, replaces it with the next, and tracks which clients are connected. */
export class BuildHost extends EventEmitter<{ load: [Controller]; vacant: [] }> {
  readonly jobs: ReadonlyMap<string, JobSource>;
  readonly clock: Clock;
  build!: Build;
  readonly #options: BuildHostOptions;
  readonly #clients = new Set<string>();
  /** Set while a reader that was cut off may yet come back for the last frames. */
  #cancelGrace?: () => void;
  #giveWay?: () => void;
  #isOn = false;
  #startsUnasked = false;

  constructor(simulation: ChamberProcess, options: BuildHostOptions) {
    super();
    this.#options = options;
    this.clock = options.clock ?? systemClock;
    this.jobs = new Map(Object.entries(options.jobs ?? {}));
    this.load(simulation);
  }

  get controller(): Controller {
    return this.build.controller;
  }

  switchOn(): void {
    this.#isOn = true;
    if (this.#startsUnasked) this.controller.start();
  }

  switchOff(): void {
    this.#isOn = false;
    this.#endGrace();
    this.controller.stop();
  }

  /** Puts another build in the present one's place. Clients keep their sessions, and join anew. */
  load(simulation: ChamberProcess, changes: BuildOptions = {}): Build {
    const { speed, pace, layers, waitForMonitor, silenceMs, ignoreVerdicts } = {
      ...this.#options,
      ...changes,
    };
    const previous: Controller | undefined = this.build?.controller;
    previous?.stop();
    this.#giveWay?.();
    this.removeAllListeners("vacant");
    const controller = new Controller(simulation, {
      // The name is drawn afresh, so it says nothing about the seed and no two runs share one.
      build: randomUUID(),
      clock: this.clock,
      pace: pace ?? timesRealTime(speed ?? Infinity),
      layers,
      silenceMs,
      ignoreVerdicts,
    });
    controller.clockSkewMs = previous?.clockSkewMs ?? 0;
    const finished = new Promise<Outcome>((resolve, reject) => {
      const check = (): void => {
        const { outcome } = controller.cycle;
        if (outcome && this.#clients.size === 0 && !this.#cancelGrace) resolve(outcome);
      };
      controller.on("error", reject).on("change", check);
      this.on("vacant", check);
      this.#giveWay = () => resolve(controller.cycle.outcome ?? "stopped");
    });
    controller.on("join", () => this.#endGrace()).once("join", () => this.#isOn && controller.start());
    this.build = { controller, finished };
    this.#startsUnasked = !(waitForMonitor ?? (speed === undefined && !pace));
    this.emit("load", controller);
    if (this.#isOn) this.switchOn();
    return this.build;
  }

  /** Starts one of the jobs on offer. Returns the name of its build. */
  async select(name: string): Promise<string> {
    const source = this.jobs.get(name);
    if (source === undefined) throw refusal("unknown-job");
    if (!this.controller.isIdle) throw refusal("job-running");
    const simulation = await simulate(source).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      this.#options.onNote?.(error.message);
      throw refusal("job-unusable");
    });
    // Planning takes a while, and another client may have been quicker.
    if (!this.controller.isIdle) throw refusal("job-running");
    return this.load(simulation).controller.build;
  }

  arrive(client: string): void {
    this.#clients.add(client);
  }

  /** `isCutOff` is true for a lost connection, and false for a session that was closed properly. */
  depart(client: string, isCutOff: boolean): void {
    if (!this.#clients.delete(client)) return;
    const { handshake } = this.controller;
    if (isCutOff && this.#isOn && handshake.hasJoined(client)) {
      this.#endGrace();
      this.#cancelGrace = this.clock.after(handshake.silenceMs, () => {
        this.#endGrace();
        this.emit("vacant");
      });
    }
    this.controller.leave(client, "disconnected");
  }

  #endGrace(): void {
    this.#cancelGrace?.();
    this.#cancelGrace = undefined;
  }
}

export async function simulate(source: JobSource): Promise<ChamberProcess> {
  if (typeof source === "function") return source();
  if (typeof source === "object" && "photograph" in source) return source;
  const scenario = await loadScenario(source);
  return new Simulation(scenario, await planBuild(scenario));
}
