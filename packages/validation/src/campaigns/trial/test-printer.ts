import { setTimeout as sleep } from "node:timers/promises";
import { type Order, planBuild, type Scenario } from "@bedtwin/scene";
import { type Controller, type Printer, startPrinter } from "@bedtwin/sim-printer";
import { type FaultSpec, Simulation } from "@bedtwin/synth-data";
import { type ScoredVerdict, scoreVerdict } from "./scored-verdict.ts";
import type { Monitor } from "../../monitors/choice.ts";
import { GRACE_MS } from "../../monitors/command.ts";
import { answerPause } from "./operator.ts";

/** One build under one monitor. */
export interface BuildTrial {
  simulation: Simulation;
  layerCount: number;
  answers: ScoredVerdict[];
  /** What the operator did about its pauses. */
  orders: Order[];
  /** The monitor set the exposure, or gave a verdict on a bed that was not photographed. */
  isCameraChanged?: boolean;
  /** How the monitor failed to see the build through, as the end of a sentence about it. */
  failure?: string;
}

/** The scenario's own name could tell the monitor what to expect. */
const JOB_NAME = "Validation build";

/** A printer that builds one scenario after another, each for a monitor that joins it over OPC UA. */
export class TestPrinter {
  readonly #timeoutS: number;
  #printer?: Printer;

  /** A monitor that gives no verdict for `timeoutS` seconds has failed. */
  constructor(timeoutS: number) {
    this.#timeoutS = timeoutS;
  }

  async build(
    scenario: Scenario<FaultSpec>,
    layers: number,
    monitor: Monitor,
    onLayer?: () => void,
  ): Promise<BuildTrial> {
    const simulation = new Simulation(scenario, { ...(await planBuild(scenario)), name: JOB_NAME });
    const options = { layers, silenceMs: 1000 * this.#timeoutS };
    const { controller, finished } =
      this.#printer?.load(simulation, options) ??
      (this.#printer = await startPrinter(simulation, { ...options, standardModel: false }));
    const trial: BuildTrial = {
      simulation,
      layerCount: controller.cycle.layerCount,
      answers: [],
      orders: [],
    };
    const stop = new AbortController();
    const ended = this.#attend(controller, trial, stop.signal, onLayer);
    const left = monitor(this.#printer!.address, stop.signal).then(
      () => `left ${progressOf(trial)}`,
      ({ message }: Error) => `crashed ${progressOf(trial)} (${message})`,
    );
    try {
      // `finished` takes part only for the printer's own errors.
      trial.failure = await Promise.race([ended, left, finished.then(() => left)]);
      if (!trial.failure) await Promise.race([left, sleep(GRACE_MS, undefined, { ref: false })]);
    } finally {
      stop.abort();
      await left;
    }
    // Its camera is the monitor's to set, but with the operator's other orders it could remove the faults.
    const usurped = controller.log.find((entry) => !isExposure(entry) && !trial.orders.includes(entry.order));
    if (usurped) trial.failure = `gave the order "${usurped.order.action}", which only the operator may give`;
    return trial;
  }

  async close(): Promise<void> {
    await this.#printer?.close();
  }

  /** Notes each verdict and answers each pause. Resolves after the last verdict, or with what went wrong. */
  #attend(
    controller: Controller,
    trial: BuildTrial,
    stop: AbortSignal,
    onLayer?: () => void,
  ): Promise<string | undefined> {
    const { simulation, answers, orders } = trial;
    let hasJoined = false;
    return new Promise((resolve) => {
      const deadline = setTimeout(() => {
        const what = hasJoined ? `hung ${progressOf(trial)}: it gave no verdict` : "never joined the printer";
        resolve(`${what} in ${this.#timeoutS} s`);
      }, 1000 * this.#timeoutS);
      stop.addEventListener("abort", () => clearTimeout(deadline));
      controller.once("join", () => (hasJoined = true));
      controller.on("verdict", (verdict, waitedMs) => {
        if (stop.aborted) return;
        deadline.refresh();
        trial.isCameraChanged ||= controller.camera.isBehind || controller.log.some(isExposure);
        const isPaused = controller.needsOperator && !controller.isWaitingForMonitor;
        answers.push(scoreVerdict(verdict, simulation.labels(), isPaused, waitedMs));
        if (verdict.phase === "exposure") onLayer?.();
        if (controller.cycle.outcome) return resolve(undefined);
        for (const order of isPaused ? answerPause(simulation) : []) {
          orders.push(order);
          controller.obey(order);
        }
      });
    });
  }
}

function isExposure({ order }: { order: Order }): boolean {
  return order.action === "set-exposure";
}

function progressOf({ answers }: BuildTrial): string {
  return answers.length > 0 ? `after layer ${answers.at(-1)!.layer}` : "before its first verdict";
}
