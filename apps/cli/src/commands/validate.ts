import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CampaignOptions } from "@bedtwin/validation";
import { Command, Option } from "commander";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JobFlags, runJobCommand, withJobFlags } from "../job-flags.ts";
import { timeoutOption } from "../monitor-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { judgeChoiceOf, type JudgeFlags, withJudgeFlags } from "../settings-flags.ts";

interface Flags extends JsonFlag, JobFlags, JudgeFlags {
  monitor?: string;
  failIfWorse?: boolean;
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
    .option(
      "--against <command|result>",
      "a second monitor, or an earlier result's folder or JSON, to compare with",
    )
    .option("--fail-if-worse", "exit 1 if the monitor is significantly worse than that")
    .option("--against-model <name|file>", "the second monitor is bedtwin with this model")
    .option("--against-policy <name|file>", "the second monitor is bedtwin with this policy")
    .option(
      "--seed <n>",
      "replace the campaign's seed",
      numberIn({ min: 0, max: Number.MAX_SAFE_INTEGER, whole: true }),
    )
    .addOption(timeoutOption())
    .addOption(
      new Option(
        "--search <seconds>",
        "look for the worst mistakes for this long, and shrink each to a scenario",
      )
        .argParser(numberIn({ min: 1, max: 604_800 }))
        .conflicts(["against", "againstModel", "againstPolicy", "failIfWorse", "shard", "slurm"]),
    )
    .option("--out <dir>", "the folder for results (default: one under ./bedtwin-validation)")
    .action((campaign: string, flags: Flags) =>
      flags.search ? search(campaign, flags, flags.search) : runCampaign(campaign, flags),
    );
  return withJobFlags(withJudgeFlags(command));
}

async function runCampaign(campaign: string, flags: Flags): Promise<void> {
  const { campaignJob, isSavedResult, REPORT_FILES } = await import("@bedtwin/validation");
  const { validationText } = await import("../validation-text.ts");
  const againstSaved = flags.against && isSavedResult(flags.against) ? flags.against : undefined;
  const second = {
    monitor: againstSaved ? undefined : flags.against,
    model: flags.againstModel,
    policy: flags.againstPolicy,
  };
  const against = Object.values(second).some((given) => given !== undefined) ? second : undefined;
  const { job, folder, retire } = await campaignJob(campaign, {
    ...optionsOf(flags),
    against,
    againstSaved,
    failIfWorse: flags.failIfWorse,
  });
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

function optionsOf(flags: Flags): CampaignOptions {
  const { monitor, seed, timeout, out } = flags;
  return { ...judgeChoiceOf(flags), monitor, seed, timeoutS: timeout, folder: out };
}
