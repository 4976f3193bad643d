import { once } from "node:events";
import { Command } from "commander";
import { numberIn, portNumber } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { statusLine } from "../printer-status.ts";

interface Flags extends JsonFlag {
  port: number;
  speed: number;
}

export function printer(): Command {
  return new Command("printer")
    .description("build a scenario on a simulated printer that answers OPC UA on this computer")
    .argument("<scenario>", "a built-in name, a YAML or JSON file, or a part such as an STL file")
    .option("--port <n>", "the port to listen on; 0 takes a free one", portNumber, 4840)
    .option("--speed <x>", 'a multiple of real time, or "max"', speed, 10)
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { planBuild } = await import("@bedtwin/scene");
      const { Simulation, loadScenario } = await import("@bedtwin/synth-data");
      const { leaveRoomForFrames, startPrinter, timesRealTime } = await import("@bedtwin/sim-printer");
      leaveRoomForFrames();
      const scenario = await loadScenario(source);
      const plan = await planBuild(scenario);
      const { address, controller, finished, close } = await startPrinter(new Simulation(scenario, plan), {
        port: flags.port,
        pace: timesRealTime(flags.speed),
      });
      const { name, layerCount } = plan;
      let state = controller.state;
      controller.on("change", () => {
        if (controller.state !== state)
          log(statusLine(controller.state, controller.cycle.moment.layer, controller.reason));
        state = controller.state;
      });
      if (!signal.aborted) {
        for (const note of plan.notes) log(note);
        report(
          flags,
          { address, build: controller.build, name, layerCount },
          () =>
            `Building ${name}, ${layerCount} layers, at ${address}\nWatch it with: bedtwin monitor ${address}`,
        );
      }
      try {
        await Promise.race([finished, interrupted]);
        const { outcome, simulation } = controller.cycle;
        if (!outcome) log(`Switched off after ${simulation.layersBuilt} of ${layerCount} layers.`);
      } finally {
        controller.removeAllListeners("change");
        await close();
      }
    });
}

function speed(text: string): number {
  return text.trim().toLowerCase() === "max" ? Infinity : numberIn({ min: 0.01 })(text);
}
