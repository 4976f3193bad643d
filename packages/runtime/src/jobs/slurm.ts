import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BedtwinError, InputError } from "@bedtwin/scene";
import { join as shellWords, quote } from "shlex";
import type { JobName } from "./job.ts";
import { JobFolder } from "./job-folder.ts";
import { JOB_FOLDER } from "./work-unit.ts";

const DEFAULT_SHARDS = 16;
/** By default Slurm empties the log of a job that it starts again, and with it goes why the job died. */
const REQUEUE = ["--requeue", "--open-mode=append"];

export interface SlurmOptions {
  folder: string;
  /** The program and arguments that run the whole job here. `--workers` and `--shard` are put between the two lists. */
  command: { before: string[]; after: string[] };
  shards?: number;
  /** Cores for each shard, and for the merge. */
  workers?: number;
  /** More options for both calls of sbatch, such as `--partition=short`. */
  sbatch?: string[];
}

export interface Submission {
  arrayJob: string;
  mergeJob: string;
  shards: number;
  /** The folder of the batch scripts and their logs. */
  logs: string;
}

/**
 * Submits a job array of shards, and a merge job that starts when they have all ended, in whatever way. That is a
 * plain run of the whole job, so it first does any task that a killed shard has left.
 */
export function submitToSlurm(job: JobName, options: SlurmOptions): Submission {
  const { command, workers = 1, sbatch = [] } = options;
  const shards = Math.max(1, Math.min(options.shards ?? DEFAULT_SHARDS, job.tasks.length));
  const logs = resolve(options.folder, JOB_FOLDER, "slurm");
  // Slurm reads a log's path as a pattern, in which a backslash cannot be escaped and turns the numbering off.
  if (logs.includes("\\"))
    throw new InputError(
      "bad-folder",
      `Slurm cannot write logs in ${logs}. Name a folder with no backslash.`,
    );
  const logPattern = logs.replaceAll("%", "%%");
  const folder = new JobFolder(options.folder, job);
  mkdirSync(logs, { recursive: true });

  const submit = (step: string, shardWords: string[], stepOptions: string[]): string => {
    const words = [
      shellWords([...command.before, `--workers=${workers}`]),
      ...shardWords,
      shellWords(command.after),
    ];
    writeFileSync(
      join(logs, `${step}.sh`),
      `#!/bin/sh\ncd ${quote(process.cwd())} &&\nexec ${words.join(" ").trim()}\n`,
    );
    const shared = [`--job-name=bedtwin-${job.kind}-${step}`, `--cpus-per-task=${workers}`, ...REQUEUE];
    return callSbatch([...shared, ...sbatch, ...stepOptions, join(logs, `${step}.sh`)]);
  };

  let arrayJob: string | undefined;
  try {
    const shard = `--shard="$SLURM_ARRAY_TASK_ID/${shards}"`;
    arrayJob = submit("shard", [shard], [`--array=1-${shards}`, `--output=${logPattern}/shard-%A-%a.log`]);
    const mergeJob = submit(
      "merge",
      [],
      [`--dependency=afterany:${arrayJob}`, `--output=${logPattern}/merge-%j.log`],
    );
    return { arrayJob, mergeJob, shards, logs };
  } catch (error) {
    if (arrayJob) spawnSync("scancel", [arrayJob]);
    else folder.releaseIfUnused();
    throw error;
  }
}

/** Gives the new job's id. */
function callSbatch(args: string[]): string {
  const { error, status, stdout, stderr } = spawnSync("sbatch", ["--parsable", ...args], {
    encoding: "utf8",
  });
  if (error) {
    const advice = "Run this on a cluster's login node, or use --shard with another scheduler.";
    throw new InputError("no-slurm", `Slurm's sbatch is not on the PATH. ${advice}`, { cause: error });
  }
  const id = /^\d+/m.exec(stdout)?.[0];
  if (status === 0 && id) return id;
  throw new BedtwinError("slurm-refused", `Slurm refused the job: ${stderr.trim().replaceAll("\n", "; ")}`);
}
