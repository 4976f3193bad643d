import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Annotation } from "@bedtwin/monitor";
import type { CampaignOptions } from "@bedtwin/validation";
import { Command, Option } from "commander";
import { annotationOption, modelOption, numberIn, policyOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JobFlags, runJobCommand, withJobFlags } from "../job-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";

interface Flags extends JsonFlag, JobFlags {
  monitor?: string;
  model?: string;
  policy?: string;
  annotation?: Annotation;
  against?: string;
  againstModel?: string;
  againstPolicy?: string;
  seed?: number;
  timeout: number;
  search?: number;
  out?: string;
}

export function validate(): Command {
  const command = new Command("validate")
    .description("Test a monitor on many seeded builds, and say whether it passes")
    .argument("[campaign]", "standard, quick, full, or a YAML or JSON file", "standard")
    .option(
      "--monitor <command>",
      "a program to start with the printer's address, or bedtwin (default), always-fine, always-alarm or random",
    )
    .addOption(modelOption())
    .addOption(policyOption())
    .addOption(annotationOption())
    .option("--against <command>", "a second monitor, to compare on the same builds")
    .option("--against-model <name|file>", "the second monitor is bedtwin with this model")
    .option("--against-policy <name|file>", "the second monitor is bedtwin with this policy")
    .option(
      "--seed <n>",
      "replace the campaign's seed",
      numberIn({ min: 0, max: Number.MAX_SAFE_INTEGER, whole: true }),
    )
    .option(
      "--timeout <seconds>",
      "fail a monitor that gives no verdict for this long",
      numberIn({ min: 0.1, max: 3600 }),
      30,
    )
    .addOption(
      new Option(
        "--search <seconds>",
        "look for the worst mistakes for this long, and shrink each to a scenario",
      )
        .argParser(numberIn({ min: 1, max: 604_800 }))
        .conflicts(["against", "againstModel", "againstPolicy", "shard", "slurm"]),
    )
    .option("--out <dir>", "the folder for results (default: one under ./bedtwin-validation)")
    .action((campaign: string, flags: Flags) =>
      flags.search ? search(campaign, flags, flags.search) : runCampaign(campaign, flags),
    );
  return withJobFlags(command);
}

async function runCampaign(campaign: string, flags: Flags): Promise<void> {
  const { campaignJob, REPORT_FILES } = await import("@bedtwin/validation");
  const { validationText } = await import("../validation-text.ts");
  const second = { monitor: flags.against, model: flags.againstModel, policy: flags.againstPolicy };
  const against = Object.values(second).some((given) => given !== undefined) ? second : undefined;
  const { job, folder, retire } = await campaignJob(campaign, { ...optionsOf(flags), against });
  const files = Object.fromEntries(
    Object.entries(REPORT_FILES).map(([name, file]) => [name, join(folder, file)]),
  );
  const wasFinished = existsSync(files.json);
  const outcome = await runJobCommand(job, folder, flags);
  if (!outcome) return;
  if (wasFinished) log(`These results were in ${folder} already. To run the builds again, give a new --out.`);
  const { merged, tasks, tasksDone } = outcome;
  if (!merged)
    return report(flags, { folder, tasks, tasksDone }, () => `${tasksDone} of ${tasks} builds are done.`);
  report(flags, { ...merged, folder, files }, () => validationText(merged, files.page));
  // After the last shard, a plain run may still come for the results, as Slurm's merge job does.
  if (!flags.shard) retire(merged);
  if (!merged.passed) process.exitCode = 1;
}

async function search(campaign: string, flags: Flags, seconds: number): Promise<void> {
  const signal = interruption();
  const { searchMistakes } = await import("@bedtwin/validation");
  const { searchText } = await import("../validation-text.ts");
  log(`Searching for ${seconds} s.`);
  report(
    flags,
    await searchMistakes(campaign, { ...optionsOf(flags), seconds, workers: flags.workers, signal }),
    searchText,
  );
}

function optionsOf({ monitor, model, policy, annotation, seed, timeout, out }: Flags): CampaignOptions {
  return { monitor, model, policy, annotation, seed, timeoutS: timeout, folder: out };
}
