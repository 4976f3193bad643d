import type { Job, JobName, JobOutcome, Shard } from "@bedtwin/runtime";
import { type Command, InvalidArgumentError, Option } from "commander";
import { numberIn } from "./flags.ts";
import { interruption } from "./interrupt.ts";
import { type JsonFlag, log, report } from "./output.ts";
import { progressBar } from "./progress-bar.ts";

export interface JobFlags {
  workers?: number;
  shard?: Shard;
  slurm?: boolean;
  slurmShards?: number;
  sbatch?: string[];
}

/** Slurm's own default limit on the size of an array. */
const MAX_SLURM_SHARDS = 1000;

export function withJobFlags(command: Command): Command {
  const options = [
    new Option("--workers <n>", "processes to work in (default: one for each core)").argParser(
      numberIn({ min: 1, max: 256, whole: true }),
    ),
    new Option("--shard <i/n>", "do only the i-th of n shares of the work").argParser(parseShard),
    new Option("--slurm", "submit the work as a Slurm job array, with a merge job after it"),
    // A batch script repeats the user's command line, and adds this.
    new Option("--no-slurm").hideHelp(),
    new Option("--slurm-shards <n>", "the size of the job array (default: 16)")
      .argParser(numberIn({ min: 1, max: MAX_SLURM_SHARDS, whole: true }))
      .implies({ slurm: true }),
    new Option("--sbatch <option>", "an option for sbatch, such as --sbatch=--time=30; may be repeated")
      .argParser((option, earlier: string[] = []) => [...earlier, option])
      .implies({ slurm: true }),
  ];
  for (const option of options) command.addOption(option);
  return command;
}

/** Runs a job as the flags say. With `--slurm` it reports the submission, and gives nothing. */
export async function runJobCommand<Setup, Result, Merged>(
  job: Job<Setup, Result, Merged>,
  folder: string,
  flags: JobFlags & JsonFlag,
): Promise<JobOutcome<Result, Merged> | undefined> {
  if (flags.slurm) return void (await submit(job, folder, flags));
  const { runJob } = await import("@bedtwin/runtime");
  const { workers, shard } = flags;
  const bar = await progressBar(job.unit);
  const options = { folder, workers, shard, signal: interruption(), onProgress: bar.show };
  const outcome = await runJob(job, options).finally(bar.stop);
  if (outcome.tasksDone < outcome.tasks) {
    log(
      `This shard is done, and ${folder} holds ${outcome.tasksDone} of ${outcome.tasks} tasks. The last shard to end there merges them. ` +
        "If shards run in separate folders, copy them into one and repeat the command there without --shard.",
    );
  }
  return outcome;
}

async function submit(job: JobName, folder: string, flags: JobFlags & JsonFlag): Promise<void> {
  const { InputError } = await import("@bedtwin/scene");
  if (flags.shard) throw new InputError("bad-flags", "--slurm numbers the shards itself. Leave out --shard.");
  const { submitToSlurm } = await import("@bedtwin/runtime");
  const line = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const flagsEnd = line.includes("--") ? line.indexOf("--") : line.length;
  const submission = submitToSlurm(job, {
    folder,
    command: { before: [...line.slice(0, flagsEnd), "--no-slurm"], after: line.slice(flagsEnd) },
    shards: flags.slurmShards,
    workers: flags.workers,
    sbatch: flags.sbatch,
  });
  report(flags, submission, ({ arrayJob, mergeJob, shards, logs }) =>
    [
      `Submitted job ${arrayJob}, an array of ${shards}, and job ${mergeJob}, which merges its shards into ${folder}.`,
      `Logs:   ${logs}`,
      `Watch:  squeue --jobs ${arrayJob},${mergeJob}`,
      `Cancel: scancel ${mergeJob} ${arrayJob}`,
    ].join("\n"),
  );
}

function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (count >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Expected a shard's number and the number of shards, such as 2/8.");
}
