import type { TeachingComparison, TrainedModel, TrainOptions } from "@bedtwin/training";
import { Command, Option } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { deviceOption, withFrameFlags } from "../settings-flags.ts";

const PROGRESS_EVERY_MS = 15_000;

export function train(): Command {
  const command = new Command("train")
    .description("Train the monitor's network, or fine-tune it on your frames")
    .argument(
      "[folders...]",
      "what to fine-tune on: folders of healthy frames, good builds that hold `frames` and `references`, and datasets",
    )
    .option("--out <file>", "the ONNX file to write; its card goes beside it", "bedtwin.onnx")
    .addOption(
      new Option("--network <name>", "default: that of --from, or bedtwin").choices([
        "bedtwin",
        "xception-unet",
        "squeezenet",
        "squeezenet-single",
      ]),
    )
    .option("--force", "replace that file and its card if they exist")
    .option("--steps <n>", "how many batches to learn from", numberIn({ min: 1, max: 1e7, whole: true }))
    .option(
      "--seed <n>",
      "picks the first weights and the scenes",
      numberIn({ min: 0, max: 1e6, whole: true }),
    )
    .addOption(
      new Option("--loss <loss>", "default: class-weighted, and for a classifier unweighted").choices([
        "class-weighted",
        "focal",
        "unweighted",
      ]),
    )
    .option("--from <name|file>", "a model to go on from (default: the shipped one, if folders are given)")
    .option("--test <builds...>", "builds to score on (default: one in five of those given, from the last)")
    .addOption(deviceOption())
    .action(async (builds: string[], flags: TrainOptions & JsonFlag) => {
      const signal = interruption();
      const { teachingRows, trainModel } = await import("@bedtwin/training");
      report(
        flags,
        await trainModel({ ...flags, builds, signal, onStep: progressLog(), onNote: log }),
        (model) => summary(model, teachingRows),
      );
    });
  return withFrameFlags(command);
}

/** Whole lines, as a long run is usually read from a log. */
function progressLog(): TrainOptions["onStep"] {
  let last: { at: number; step: number } | undefined;
  return ({ step, steps, loss }) => {
    const at = performance.now();
    if (last && step < steps && at - last.at < PROGRESS_EVERY_MS) return;
    const minutes = last && Math.ceil(((steps - step) * (at - last.at)) / (step - last.step) / 60_000);
    log(`Step ${step} of ${steps}: loss ${loss.toFixed(4)}${minutes ? `, about ${minutes} min left` : ""}`);
    last = { at, step };
  };
}

function summary(model: TrainedModel, rowsOf: (comparison: TeachingComparison) => string[][]): string {
  const { file, card, bytes, parameters, heldOut, testedOn, comparisons } = model;
  const taught = comparisons.flatMap((comparison) => [
    `On healthy frames of ${comparison.folder} after ${comparison.phase} that it did not learn from:`,
    ...[["", "Old", "New"], ...rowsOf(comparison)].map(
      ([title, ...cells]) => `  ${title.padEnd(37)}${cells.map((cell) => cell.padStart(12)).join("")}`,
    ),
  ]);
  const builds = testedOn.map(({ folder, frames, before, after }) => {
    const was = before === null ? "" : `, from ${before.toFixed(3)}`;
    return `On ${frames} frames of ${folder}, which it did not learn from: IoU ${after.toFixed(3)}${was}`;
  });
  return [
    ...heldOutLines(heldOut),
    ...builds,
    ...taught,
    `Wrote ${file} (${parameters} parameters, ${Math.round(bytes / 1000)} kB) and ${card}.`,
    `To use it, give --model ${file}. Leave that out to go back.`,
  ].join("\n");
}

function heldOutLines(scores: TrainedModel["heldOut"]): string[] {
  if ("patches" in scores)
    return [
      `On ${scores.patches} synthetic patches that it has not seen: ${(100 * scores.accuracy).toFixed(1)}% right.`,
    ];
  return [
    `On ${scores.frames} synthetic frames that it has not seen:`,
    `  ${"melted metal".padEnd(17)}IoU ${scores.metalIou.toFixed(3)}`,
    ...Object.entries(scores.defects).map(
      ([kind, { visible, found, clean, mistaken }]) =>
        `  ${kind.padEnd(17)}found in ${found} of ${visible} frames, and wrongly in ${mistaken} of ${clean}`,
    ),
  ];
}
