import type { TrainedModel } from "@bedtwin/lab";
import { Command } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";

interface Flags extends JsonFlag {
  out: string;
  force?: boolean;
  steps?: number;
  seed?: number;
}

type Result = Omit<TrainedModel, "model"> & { file: string; bytes: number };

const PROGRESS_EVERY_MS = 15_000;

export function train(): Command {
  return new Command("train")
    .description("train the monitor's network on synthetic frames; the defaults remake the shipped model")
    .option("--out <file>", "the ONNX file to write", "bedtwin.onnx")
    .option("--force", "replace that file if it exists")
    .option("--steps <n>", "how many batches to learn from", numberIn({ min: 1, max: 1e7, whole: true }))
    .option(
      "--seed <n>",
      "picks the first weights and the scenes",
      numberIn({ min: 0, max: 1e6, whole: true }),
    )
    .action(async (flags: Flags) => {
      const signal = interruption();
      const { prepareModelFile, saveModelFile, trainModel } = await import("@bedtwin/lab");
      const { out, force = false } = flags;
      await prepareModelFile(out, force);
      const { model, ...facts } = await trainModel({ ...flags, signal, onStep: progressLog() });
      await saveModelFile(out, model, force);
      report(flags, { file: out, bytes: model.length, ...facts }, summary);
    });
}

/** Whole lines, as a long run is usually read from a log. */
function progressLog(): (progress: { step: number; steps: number; loss: number }) => void {
  let last = { at: 0, step: 0 };
  return ({ step, steps, loss }) => {
    const at = performance.now();
    if (step > 1 && step < steps && at - last.at < PROGRESS_EVERY_MS) return;
    const minutes = Math.ceil(((steps - step) * (at - last.at)) / (step - last.step) / 60_000);
    const left = step > 1 && step < steps ? `, about ${minutes} min left` : "";
    log(`Step ${step} of ${steps}: loss ${loss.toFixed(4)}${left}`);
    last = { at, step };
  };
}

function summary({ file, bytes, parameters, steps, seed, heldOut }: Result): string {
  const defects = Object.entries(heldOut.defects).map(
    ([kind, { visible, found, clean, mistaken }]) =>
      `  ${kind.padEnd(17)}found in ${found} of ${visible} frames, and wrongly in ${mistaken} of ${clean}`,
  );
  return [
    `Wrote ${file}: ${parameters} parameters in ${Math.round(bytes / 1000)} kB, from ${steps} steps with seed ${seed}.`,
    `On ${heldOut.frames} frames of scenes that it has not seen:`,
    `  ${"melted metal".padEnd(17)}IoU ${heldOut.metalIou.toFixed(3)}`,
    ...defects,
  ].join("\n");
}
