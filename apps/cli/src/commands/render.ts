import { join } from "node:path";
import type { Machine } from "@bedtwin/scene";
import type { CalibrationRendering, Rendering, View } from "@bedtwin/synth-data";
import { Command, Option } from "commander";
import { layerRange, numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress.ts";

interface Flags extends JsonFlag {
  layers?: [first: number, last: number];
  calibration?: boolean;
  out: string;
  view: View;
  seed?: number;
}

export function render(): Command {
  return new Command("render")
    .description("write the frames of some layers of a scenario, with their label masks and references")
    .argument("<scenario>", "a built-in name, or a YAML or JSON file")
    .option("--layers <n|a-b>", "one layer, or the first and the last", layerRange)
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
      const { loadScenario, renderCalibration, renderLayers, Simulation } =
        await import("@bedtwin/synth-data");
      const loaded = await loadScenario(source);
      const scenario = { ...loaded, seed: flags.seed ?? loaded.seed };
      const { layers, view, out: folder } = flags;
      if (flags.calibration) {
        const photos = await renderCalibration(scenario.machine, scenario.seed, folder);
        return report(flags, { folder, ...photos }, () => calibrationAsText(photos, folder));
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
      report(flags, { folder, ...rendering }, () => asText(rendering, folder, plan.machine));
    });
}

function asText({ moments, view, calibration }: Rendering, folder: string, machine: Machine): string {
  const frames = moments.flatMap((moment) => moment.frames).length;
  const [first, last] = [moments[0].layer, moments.at(-1)!.layer];
  const faults = new Set(
    moments.flatMap(({ defects, cameraFaults }) => [...defects.map(({ kind }) => kind), ...cameraFaults]),
  );
  const quoted = (name: string): string => quote(join(folder, name));
  const flags = [
    `--bed-mm ${machine.bedMm[0]} --recoat-axis ${machine.recoater.direction[1]}`,
    ...(view === "raw" ? [`--corners ${calibration.corners.join()}`] : []),
  ].join(" ");
  return [
    `Wrote ${frames} ${view} frames of ${first === last ? `layer ${first}` : `layers ${first}-${last}`} to ${folder}.`,
    `Faults: ${[...faults].join(", ") || "none"}. Masks are in labels, and render.json lists every file.`,
    "Analyse them with:",
    `  bedtwin inspect ${quoted("recoat")} --phase recoat ${flags}`,
    `  bedtwin inspect ${quoted("exposure")} --phase exposure --reference ${quoted("references")} ${flags}`,
  ].join("\n");
}

function calibrationAsText({ boards, bedMm }: CalibrationRendering, folder: string): string {
  return [
    `Wrote ${boards.length} photos of a dot board and one of the plate to ${folder}. Calibrate from them with:`,
    `  bedtwin calibrate ${quote(folder)} --bed-mm ${[...new Set(bedMm)].join()} --out camera.yaml`,
  ].join("\n");
}

function quote(path: string): string {
  return path.replace(/^.*\s.*$/, '"$&"');
}
