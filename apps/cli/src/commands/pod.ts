import type { PodFit, PodOptions, PodRefusal, TrialTable, TrialTableOptions } from "@bedtwin/validation";
import { Command, Option } from "commander";
import { type JsonFlag, log, report } from "../output.ts";
import { printable, table } from "../table.ts";

type Flags = JsonFlag & PodOptions & TrialTableOptions;

/** The text shows every tenth point of the curve. */
const CURVE_STRIDE = 10;

export function pod(): Command {
  return new Command("pod")
    .description("Fit probability of detection to a table of sizes and hits")
    .argument(
      "<file>",
      "a CSV or xlsx file with a row for each flaw: its size, and 1 for a hit or 0 for a miss",
    )
    .addOption(
      new Option("--scale <scale>", "fit to size or to its logarithm")
        .choices(["linear", "log"])
        .default("linear"),
    )
    .addOption(
      new Option("--bound <method>", "how to find a90/95 (default: wald, where it gives one)").choices([
        "wald",
        "likelihood-ratio",
      ]),
    )
    .option("--size-column <name|n>", "the column of sizes, if several could be")
    .option("--hit-column <name|n>", "the column of hits, if several could be")
    .option("--sheet <name>", "the workbook's sheet, if several hold flaws")
    .action(async (file: string, flags: Flags) => {
      const { fitPod, readTrials } = await import("@bedtwin/validation");
      const { InputError } = await import("@bedtwin/scene");
      const { trials, columns, notes } = await readTrials(file, flags);
      for (const note of notes) log(note);
      const fit = fitPod(trials, flags);
      if (!fit.fitted)
        throw new InputError(
          fit.reason,
          [`No curve fits ${file}.`, fit.message, ...demonstration(fit)].join(" "),
        );
      report(flags, { ...fit, columns }, asText);
    });
}

function asText(fit: PodFit & Pick<TrialTable, "columns">): string {
  const curve = fit.curve
    .filter((_, at) => at % CURVE_STRIDE === 0)
    .map(({ size, pod, lower }) => [figure(size), pod.toFixed(3), lower.toFixed(3)]);
  return [
    printable(
      `${fit.trials} flaws, ${fit.hits} found. Sizes are from "${fit.columns.size}", and results from "${fit.columns.hit}".`,
    ),
    "",
    `a50     ${figure(fit.a50)}`,
    `a90     ${figure(fit.a90)}`,
    `a90/95  ${figure(fit.a9095)}`,
    "",
    ...table(["Size", "POD", "Lower 95%"], curve),
    "",
    `Model: logistic in ${fit.scale === "log" ? "the logarithm of size" : "size"}. Bound: ${fit.method}.`,
    `The largest flaw that was missed is ${figure(fit.largestMiss!)}.`,
    ...fit.notes,
  ].join("\n");
}

function demonstration({ demonstrated }: PodRefusal): string[] {
  if (!demonstrated) return [];
  const { hits, size } = demonstrated;
  return [
    `Without a curve, ${hits} hits in a row show a POD of 90%, with 95% confidence, from ${figure(size)} up.`,
  ];
}

function figure(size: number): string {
  return size.toLocaleString("en-US", {
    minimumSignificantDigits: 4,
    maximumSignificantDigits: 4,
    useGrouping: false,
  });
}
