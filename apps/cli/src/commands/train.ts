import type { TrainedModel, TrainOptions } from "@bedtwin/training";
import type { CampaignScores } from "@bedtwin/validation";
import { Command, Option } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { withLabelFlags } from "../label-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressBar } from "../progress-bar.ts";
import { deviceOption, withFrameFlags } from "../settings-flags.ts";

const PROGRESS_EVERY_MS = 15_000;

export function train(): Command {
  const command = new Command("train")
    .description("Train the monitor's network, or fine-tune it on your frames")
    .argument(
      "[folders...]",
      "what to fine-tune on: healthy frames, labelled frames, stores with reviews, good builds that hold `frames` and `references`, and datasets",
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
    .option("--test <builds...>", "what to score on (default: some of what is given)")
    .option("--no-campaign", "do not end teaching with the quick campaign")
    .addOption(deviceOption())
    .action(async (builds: string[], flags: TrainOptions & JsonFlag & { campaign: boolean }) => {
      const signal = interruption();
      const { teachingConclusion, teachingRows, trainModel } = await import("@bedtwin/training");
      const model = await trainModel({ ...flags, builds, signal, onStep: progressLog(), onNote: log });
      const tables = model.comparisons.flatMap((each) => [
        ...oldAgainstNew(`On frames of ${each.folder} that it did not learn from:`, teachingRows(each)),
        teachingConclusion(each),
      ]);
      let campaign: CampaignScores | null = null;
      if (flags.campaign && model.taughtFrom.length > 0) {
        const { campaignRows, scoreOnCampaign } = await import("@bedtwin/validation");
        log(
          `${model.file} is written, and ${model.card} has its scores. The quick campaign shows what it forgot.`,
        );
        const bar = await progressBar("layers");
        const models = { before: model.from!, after: model.file, device: flags.device };
        campaign = await scoreOnCampaign(models, { signal, onProgress: bar.show }).finally(bar.stop);
        tables.push(...oldAgainstNew("On the quick campaign:", campaignRows(campaign)));
      }
      report(flags, { ...model, campaign }, () => summary(model, tables));
    });
  return withFrameFlags(withLabelFlags(command));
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

function oldAgainstNew(heading: string, rows: string[][]): string[] {
  const lines = [["", "Old", "New"], ...rows].map(
    ([title, ...cells]) => `  ${title.padEnd(40)}${cells.map((cell) => cell.padStart(12)).join("")}`,
  );
  return [heading, ...lines];
}

function summary(model: TrainedModel, taught: string[]): string {
  const { file, card, bytes, parameters, heldOut, testedOn } = model;
  const builds = testedOn.map(({ folder, frames, before, after }) => {
    const was = before === null ? "" : `, from ${before.toFixed(3)}`;
    return `On ${frames} frames of ${folder}, which it did not learn from: IoU ${after.toFixed(3)}${was}`;
  });
  return [
    ...(taught.length > 0 ? [] : heldOutLines(heldOut)),
    ...builds,
    ...taught,
    `Wrote ${file} (${parameters} parameters, ${Math.round(bytes / 1000)} kB) and ${card}.`,
    `Nothing has switched: commands use it only with --model ${file}.`,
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
