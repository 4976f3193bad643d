import type { View } from "@bedtwin/synth-data";
import { Command, Option } from "commander";
import { layerRangeParser, numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";

interface Flags extends JsonFlag {
  layers?: [first: number, last: number];
  calibration?: boolean;
  out: string;
  view: View;
  seed?: number;
}

export function render(): Command {
  return new Command("render")
    .description("Write a scenario's frames, with label masks and references")
    .argument("<scenario>", "a built-in name, or a YAML or JSON file")
    .option("--layers <n|a-b>", "one layer, or the first and the last", layerRangeParser)
    .addOption(
      new Option("--calibration", "write photos of a dot board and of the bare plate, not layers").conflicts([
        "layers",
        "view",
      ]),
    )
    .requiredOption("--out <dir>", "a new or empty folder, or an earlier render to replace")
    .addOption(
      new Option("--view <view>", "the camera's own frames, or the bed from above")
        .choices(["raw", "rectified"])
        .default("rectified"),
    )
    .option("--seed <n>", "replaces the scenario's seed", numberIn({ min: 0, whole: true }))
    .action(async (source: string, flags: Flags) => {
      const { BedtwinError, InputError, planBuild } = await import("@bedtwin/scene");
      const { tuneHeapForFrames } = await import("@bedtwin/runtime");
      const { loadScenario, renderCalibration, renderLayers, Simulation } =
        await import("@bedtwin/synth-data");
      const { calibrationText, renderingText } = await import("../render-text.ts");
      const loaded = await loadScenario(source);
      const scenario = { ...loaded, seed: flags.seed ?? loaded.seed };
      tuneHeapForFrames(scenario.machine.camera.widthPx * scenario.machine.camera.heightPx);
      const { layers, view, out: folder } = flags;
      if (flags.calibration) {
        const photos = await renderCalibration(scenario.machine, scenario.seed, folder);
        return report(flags, { folder, ...photos }, () => calibrationText(photos, folder));
      }
      if (!layers)
        throw new InputError("no-layers", "Give --layers, such as --layers 40-49, or --calibration.");
      const plan = await planBuild(scenario);
      const signal = interruption();
      const progress = progressLine();
      const onLayer = (layer: number): void => progress.show(`Layer ${layer} of ${layers.join(" to ")}`);
      const rendering = await renderLayers(new Simulation(scenario, plan), {
        layers,
        view,
        folder,
        signal,
        onLayer,
      }).finally(progress.clear);
      if (signal.aborted)
        throw new BedtwinError("interrupted", `Interrupted. ${folder} holds what was done.`);
      for (const note of rendering.notes) log(note);
      report(flags, { folder, ...rendering }, () => renderingText(rendering, folder, plan.machine));
    });
}
