import type { BuildReport, ReportOptions } from "@bedtwin/monitor";
import { Command } from "commander";
import { storeOption } from "../flags.ts";
import { type JsonFlag, report as print } from "../output.ts";
import { printable } from "../table.ts";

export function report(): Command {
  return new Command("report")
    .description("Write a build's quality report as a printable page or CSV")
    .argument("<build>", "a build's id, its job's name, or `latest`")
    .addOption(storeOption())
    .option("--out <file>", "the page (default: build-ID.html), or a .csv file for the tables alone")
    .option("--csv", "also write the tables of layers and of incidents, beside the page")
    .option("--force", "replace the files if they exist")
    .action(async (name: string, flags: ReportOptions & JsonFlag & { store: string }) => {
      const { resolveBuild, Store, writeReport } = await import("@bedtwin/monitor");
      const store = Store.existing(flags.store);
      try {
        print(flags, await writeReport(store, resolveBuild(store, name), flags), asText);
      } finally {
        store.close();
      }
    });
}

function asText({ summary, parts, reviewedParts, files }: BuildReport): string {
  const lines = parts.map(
    ({ id, verdict, reason }) => `Part ${`${id}`.padEnd(4)} ${verdict.padEnd(11)} ${reason}`,
  );
  const reviews = reviewedParts.map(
    ({ name, pieces, decision, reviewer }) => `${reviewer} ${decision}ed ${name} (${pieces.join(", ")}).`,
  );
  return [summary, ...lines, ...reviews, `Wrote ${files.join(", ")}.`].map(printable).join("\n");
}
