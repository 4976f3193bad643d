// The printer of one run, in a process of its own, so that the monitor can learn nothing from it but by OPC UA.
import { tuneHeapForFrames, serveParent } from "@bedtwin/runtime";
import { type LinkFault, type Outcome, planBuild, type Scenario } from "@bedtwin/scene";
import { type Controller, type Printer, startPrinter, steadyPace } from "@bedtwin/sim-printer";
import {
  type FaultSpec,
  LookaheadSimulation,
  type PartFate,
  type TruthEvent,
  loadScenario,
} from "@bedtwin/synth-data";
import type { MonitorChoice } from "../monitors/choice.ts";
import type { MonitorHost, PrinterUpdate, ReceivedVerdict } from "./monitor-host.ts";

export interface PrinterChildOptions {
  scenario: string | object;
  seed?: number;
  layers?: number;
  layersPerSecond?: number;
  attended?: boolean;
  port?: number;
  /** For any monitor but bedtwin's own. */
  hosting?: { observeOnly?: boolean };
}

/** What only the simulation knows. */
export interface SimulationRecord {
  /** With the faults injected and the actions taken so far. */
  scenario: Scenario<FaultSpec>;
  layersBuilt: number;
  truth: TruthEvent[];
  parts: PartFate[];
  /** Those that have struck. */
  linkFaults: readonly LinkFault[];
  timeMs: { simulate: number; render: number };
}

/** About how long a frame takes to leave. Drawing the next any sooner would hold it up. */
const SENDING_MS_PER_PX = 1e-6;

/** As long as a timer can run, so that a monitor may sit in a debugger. */
const LONGEST_SILENCE_MS = 2 ** 31 - 1;

let simulation: LookaheadSimulation;
let printer: Printer;
let host: MonitorHost | undefined;
let pace = steadyPace(Infinity);
let drawnAheadMs = 0;

/** Draws the next frames while the monitor judges these. */
function drawAhead(controller: Controller, pixels: number): void {
  const draw = (): void => {
    if (!controller.isAwaitingVerdict) return;
    const startMs = performance.now();
    simulation.foresee();
    drawnAheadMs += performance.now() - startMs;
  };
  controller.on("step", () => setTimeout(draw, pixels * SENDING_MS_PER_PX));
}

const api = {
  /** `notes` say what was repaired, assumed or left out while planning. `policy` is the scenario's. */
  async start(order: PrinterChildOptions): Promise<{ address: string; notes: string[]; policy?: string }> {
    const { policy, ...loaded } = await loadScenario(order.scenario);
    const scenario = { ...loaded, seed: order.seed ?? loaded.seed };
    simulation = new LookaheadSimulation(scenario, await planBuild(scenario));
    pace = steadyPace(order.layersPerSecond ?? Infinity);
    const { hosting } = order;
    // It loads the monitor's package, which a printer has no other use for.
    const hostModule = hosting && (await import("./monitor-host.ts"));
    printer = await startPrinter(simulation, {
      pace: (...step) => pace(...step) + (host?.delayMs ?? 0),
      port: order.port,
      // `MonitorHost` enforces the timeout of an external monitor, so the printer's own is turned off.
      silenceMs: hosting && LONGEST_SILENCE_MS,
      ignoreVerdicts: hosting?.observeOnly,
      layers: order.layers,
      waitForMonitor: true,
      standardModel: false,
    }).catch((error: Error) => {
      error.message = error.message.replaceAll("--port", "--printer-port");
      throw error;
    });
    host = hostModule && new hostModule.MonitorHost(printer);
    const { address, controller } = printer;
    const { widthPx, heightPx } = simulation.plan.machine.camera;
    tuneHeapForFrames(widthPx * heightPx);
    drawAhead(controller, widthPx * heightPx);
    controller.on("change", () => {
      const isStuck = controller.needsOperator && !controller.isWaitingForMonitor;
      if (isStuck && !order.attended) controller.act({ action: "abort" });
    });
    return { address, notes: simulation.plan.notes, policy };
  },

  /** Settles once the build has ended and the monitor has left. */
  finished: (): Promise<Outcome> => printer.finished,

  account: (): SimulationRecord => ({
    scenario: simulation.recording(),
    layersBuilt: simulation.layersBuilt,
    truth: simulation.truth(),
    parts: simulation.parts(),
    linkFaults: printer.linkFaults,
    timeMs: {
      ...printer.controller.cycle.timeMs,
      render: printer.controller.cycle.timeMs.render + drawnAheadMs,
    },
  }),

  startMonitor: (choice: MonitorChoice, timeoutS: number): Promise<void> => host!.start(choice, timeoutS),
  nextEvent: (): Promise<ReceivedVerdict | PrinterUpdate> => host!.next(),
  stopMonitor: (): Promise<string> => host!.stop(),

  inject: (fault: object, layerCount?: number): FaultSpec => simulation.inject(fault, layerCount),

  setSpeed(layersPerSecond: number): void {
    pace = steadyPace(layersPerSecond);
  },
};

export type PrinterApi = typeof api;

serveParent(api);
