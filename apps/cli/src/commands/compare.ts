import type { CompareOptions } from "@bedtwin/training";
import { Command } from "commander";
import { numberIn } from "../flags.ts";
import { withLabelFlags } from "../label-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { deviceOption, withFrameFlags } from "../settings-flags.ts";
import { table } from "../table.ts";

export function compare(): Command {
  const command = new Command("compare")
    .description("Score models side by side, on synthetic builds and on yours")
    .argument("[models...]", "names or ONNX files (default: every built-in one)")
    .option(
      "--builds <builds...>",
      "good builds with `frames` and `references`; labelled or healthy frames; or stores",
    )
    .option(
      "--synthetic <n>",
      "how many synthetic builds; 0 for none (default: 40)",
      numberIn({ min: 0, max: 400, whole: true }),
    )
    .addOption(deviceOption())
    .action(async (models: string[], flags: CompareOptions & JsonFlag) => {
      const { compareModels, comparisonTables } = await import("@bedtwin/training");
      report(flags, await compareModels({ ...flags, models, onNote: log }), (result) =>
        comparisonTables(result.models)
          .map(({ title, columns, rows }) => [title, ...table(columns, rows)].join("\n"))
          .join("\n\n"),
      );
    });
  return withFrameFlags(withLabelFlags(command));
}
