// The entry of the process that `PrinterProcess` starts: one order in, one build, one account out.
import { once } from "node:events";
import { InputError, planBuild } from "@bedtwin/scene";
import { leaveRoomForFrames, startPrinter, steadyPace } from "@bedtwin/sim-printer";
import { Simulation, loadScenario } from "@bedtwin/synth-data";
import type { PrinterMessage, PrinterOrder } from "./messages.ts";

function send(message: PrinterMessage): void {
  // Sending fails only when the parent has gone, and then this process is about to exit.
  process.send!(message, () => {});
}

async function build(order: PrinterOrder): Promise<void> {
  const loaded = await loadScenario(order.scenario);
  const scenario = { ...loaded, seed: order.seed ?? loaded.seed };
  const plan = await planBuild(scenario);
  const simulation = new Simulation(scenario, plan);
  const { address, controller, finished } = await startPrinter(simulation, {
    pace: steadyPace(order.layersPerSecond ?? Infinity),
    layers: order.layers,
    waitForMonitor: true,
  });
  controller.on("change", () => {
    if (controller.needsOperator && !order.attended) controller.act({ action: "abort" });
  });
  send({ ready: { address, notes: plan.notes } });
  const outcome = await finished;
  send({
    account: {
      scenario: simulation.recording(),
      outcome,
      layersBuilt: simulation.layersBuilt,
      truth: simulation.truth(),
      parts: simulation.parts(),
      timeMs: controller.cycle.timeMs,
    },
  });
}

// Ctrl-C reaches the whole process group. The parent decides how the build ends, and this process ends with it.
process.on("SIGINT", () => {}).on("disconnect", () => process.exit());
if (!process.connected) process.exit();
leaveRoomForFrames();

try {
  const [order] = await once(process, "message");
  await build(order);
} catch (error) {
  const { code = "printer-failed", message } = error as NodeJS.ErrnoException;
  send({ failure: { code, message, isInput: error instanceof InputError } });
}
