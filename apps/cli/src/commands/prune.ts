import type { PruneOptions } from "@bedtwin/training";
import { Command } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { withLabelFlags } from "../label-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { deviceOption, withFrameFlags } from "../settings-flags.ts";
import { table } from "../table.ts";

const percent = numberIn({ min: 0, max: 80, whole: true });

export function prune(): Command {
  const command = new Command("prune")
    .description("Remove a network's least useful channels")
    .argument("<model>", "a built-in network's name, or a file that train made")
    .argument("[folders...]", "what train fine-tuned it on, so that it does not forget them")
    .option("--out <file>", "the ONNX file to write; its card and curves go beside it", "pruned.onnx")
    .option("--force", "replace those files if they exist")
    .option("--percent <n>", "the share of the channels to remove (default: 40)", percent)
    .option("--curves-to <n>", "go on to this share, for the curves alone", percent)
    .option(
      "--steps <n>",
      "batches to learn from after each tenth (default: 250)",
      numberIn({ min: 0, max: 1e6, whole: true }),
    )
    .option("--int8", "have the written model compute on bytes")
    .addOption(deviceOption())
    .action(async (model: string, builds: string[], flags: PruneOptions & JsonFlag) => {
      const signal = interruption();
      const { pruneModel, pruningTable } = await import("@bedtwin/training");
      const onRound: PruneOptions["onRound"] = (round) => log(`Scored the model at ${round.percent}%.`);
      report(flags, await pruneModel({ ...flags, model, builds, signal, onRound, onNote: log }), (pruned) =>
        [
          ...table(...pruningTable(pruned)),
          `Wrote ${pruned.file}, ${pruned.card} and ${pruned.curves}.`,
        ].join("\n"),
      );
    });
  return withFrameFlags(withLabelFlags(command));
}
