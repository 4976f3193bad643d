import { join } from "node:path";
import { Command } from "commander";
import { numberIn } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";

interface Flags extends JsonFlag {
  out?: string;
  voxelMm?: number;
}

/** Where stderr is a log and not a terminal, it gets a line this often. */
const LOG_EVERY_MS = 2000;

export function predict(): Command {
  return new Command("predict")
    .description("Predict which parts will meet the blade, how they distort, and the plate's time and powder")
    .argument("<scenario>", "a built-in name, a scenario file, or a part such as an STL file")
    .option("--out <dir>", "write each distorted part here as part-ID.vtu, for ParaView")
    .option(
      "--voxel-mm <n>",
      "voxel size for distortion (default: 0.5, or 1 for larger parts)",
      numberIn({ min: 0.25, max: 10 }),
    )
    .action(async (source: string, flags: Flags) => {
      const { writeOutput } = await import("@bedtwin/scene");
      const synthData = await import("@bedtwin/synth-data");
      const { predictionText } = await import("../prediction-text.ts");
      const progress = progressLine();
      const files: string[] = [];
      let loggedMs = performance.now();
      const prediction = await synthData
        .predict(await synthData.loadScenario(source), {
          voxelMm: flags.voxelMm,
          onProgress({ id }, share) {
            const line = `Solving part ${id}: ${Math.round(100 * share)}%`;
            if (process.stderr.isTTY) return progress.show(line);
            if (performance.now() - loggedMs < LOG_EVERY_MS) return;
            loggedMs = performance.now();
            log(line);
          },
          async onDistorted(distorted) {
            if (flags.out === undefined) return;
            files.push(join(flags.out, `part-${distorted.part.id}.vtu`));
            await writeOutput(files.at(-1)!, synthData.distortedVtu(distorted), true);
          },
        })
        .finally(progress.clear);
      report(flags, { ...prediction, files }, () => predictionText(prediction, flags.out));
    });
}
