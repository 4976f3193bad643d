import { existsSync, statfsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { byteSize, plural } from "@bedtwin/scene/words";
import type { DatasetCounts } from "@bedtwin/synth-data";
import { DEFAULT_FORMAT, FORMAT_NAMES } from "@bedtwin/synth-data/formats";
import { Command } from "commander";
import { numberIn } from "../flags.ts";
import { type JobFlags, runJobCommand, withJobFlags } from "../job-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { printable, table } from "../table.ts";

interface Flags extends JsonFlag, JobFlags {
  count: number;
  out: string;
  format?: string[];
  recipe?: string;
  machine?: string[];
  seed?: number;
}

export function dataset(): Command {
  const command = new Command("dataset")
    .description("Write labelled frames to train on")
    .argument(
      "[scenario...]",
      "built-in names or files; without any, machines, parts and faults are drawn at random",
    )
    .requiredOption("--count <n>", "how many frames", numberIn({ min: 1, whole: true }))
    .requiredOption("--out <dir>", "a new or empty folder, or that of an interrupted run to resume")
    .option(
      "--format <f,...>",
      FORMAT_NAMES.map((name) => (name === DEFAULT_FORMAT ? `${name} (default)` : name)).join(", "),
      (text, earlier: string[] = []) => [...earlier, ...text.split(",")],
    )
    .option(
      "--machine <name|file>",
      "draw the builds on this machine, such as a profile from `bedtwin fit`; may be repeated",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option("--recipe <file>", "the machines, parts, faults, views and splits, as YAML or JSON")
    .option(
      "--seed <n>",
      "another seed gives other builds (default: the first scenario's, or 1)",
      numberIn({ min: 0, whole: true }),
    );
  return withJobFlags(command).action(async (scenarios: string[], flags: Flags) => {
    const { InputError } = await import("@bedtwin/scene");
    const { datasetJob } = await import("@bedtwin/synth-data");
    const { count, seed, recipe, machine: machines, out: folder } = flags;
    const job = await datasetJob({ count, seed, recipe, scenarios, machines, formats: flags.format });
    const { estimatedBytes, notes, setup } = job;
    for (const note of notes) log(printable(note));
    const free = freeBytes(resolve(folder));
    const estimate = `${plural(count, "sample")} will take about ${byteSize(estimatedBytes)}`;
    // A resumed run has already written some of its files, and so needs less free space.
    if (estimatedBytes / (flags.shard?.count ?? 1) > free && !existsSync(join(folder, "job")))
      throw new InputError(
        "no-room",
        `${estimate}, and ${byteSize(free)} is free. Lower --count, or name another disk.`,
      );
    log(`${estimate}; ${byteSize(free)} is free.`);

    const outcome = await runJobCommand(job, folder, flags);
    if (!outcome) return;
    const { merged, results } = outcome;
    const samples = [];
    for (const result of flags.json ? results : []) {
      for (const [{ file, build, split, seed, layer, phase }] of result.samples)
        samples.push({ file, build, split, seed, layer, phase });
    }
    const summary = { folder, seed: setup.allotment.seed, formats: setup.formats, estimatedBytes, notes };
    if (flags.json || merged)
      report(flags, { ...summary, complete: Boolean(merged), ...merged, samples }, () =>
        asText(merged!, folder),
      );
  });
}

function freeBytes(path: string): number {
  if (!existsSync(path) && path !== dirname(path)) return freeBytes(dirname(path));
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

function asText({ splits, classes }: DatasetCounts, folder: string): string {
  const names = Object.keys(splits) as (keyof typeof splits)[];
  const rows = [
    ["builds", ...names.map((split) => splits[split]!.builds)],
    ["samples", ...names.map((split) => splits[split]!.samples)],
    ["with no defect", ...names.map((split) => splits[split]!.healthy)],
    ...Object.entries(classes).map(([name, { samples }]) => [
      `with ${name}`,
      ...names.map((split) => samples[split] ?? 0),
    ]),
  ];
  return [
    ...table(["", ...names], rows),
    "",
    `The card is ${join(folder, "README.md")}, and ${join(folder, "contact-sheet.jpg")} shows some samples.`,
  ].join("\n");
}
