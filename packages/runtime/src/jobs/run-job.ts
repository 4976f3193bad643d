import { BedtwinError, sumBy } from "@bedtwin/scene";
import { WorkerPool, defaultWorkers } from "../worker-pool.ts";
import { type Job, type Shard, inShard } from "./job.ts";
import { JobFolder } from "./job-folder.ts";
import { type WorkUnit, isDone, doWorkUnit, resultOf } from "./work-unit.ts";

/** In steps, of this run's shard. `done` includes what earlier runs did. */
export interface JobProgress {
  done: number;
  total: number;
}

export interface JobOptions {
  folder: string;
  /** By default, one for each core. */
  workers?: number;
  shard?: Shard;
  signal?: AbortSignal;
  /** Called before the first task starts and after each step, if there is any task to do. */
  onProgress?: (progress: JobProgress) => void;
}

export interface JobOutcome<Result, Merged> {
  tasks: number;
  /** In the folder, by any run. */
  tasksDone: number;
  /** Of the tasks that are done, in their order. */
  results: Iterable<Result>;
  /** Missing while other shards have tasks to do. */
  merged?: Merged;
}

/** Does the tasks that the folder lacks, and then the merge if no task is left. */
export async function runJob<Setup, Result, Merged>(
  job: Job<Setup, Result, Merged>,
  options: JobOptions,
): Promise<JobOutcome<Result, Merged>> {
  const { shard = { index: 1, count: 1 } } = options;
  const folder = new JobFolder(options.folder, job);
  const all = [...job.tasks.keys()];
  const ours = all.filter((task) => inShard(task, shard));
  try {
    await runTasks(job, folder, ours, options);
  } catch (error) {
    if (shard.count === 1) folder.releaseIfUnused();
    throw error;
  }

  // Hundreds of shards may share a file server, so only one that may be the last looks at the others' files.
  let done = folder.recorded();
  if (done.length >= all.length)
    done = all.filter((task) => inShard(task, shard) || isDone(folder.task(task)));
  const results = {
    *[Symbol.iterator](): Iterator<Result> {
      for (const task of done) yield resultOf<Result>(folder.task(task));
    },
  };
  const outcome = { tasks: all.length, tasksDone: done.length, results };
  if (done.length < all.length) return outcome;

  // Two shards that end together may both merge. They write the same files, and each file whole.
  if (!isDone(folder.merge)) await doWorkUnit(folder.merge, (out) => job.merge(results, out));
  folder.sweep([folder.merge, ...all.map((task) => folder.task(task))]);
  return { ...outcome, merged: resultOf<Merged>(folder.merge) };
}

async function runTasks<Setup, Result, Merged>(
  job: Job<Setup, Result, Merged>,
  folder: JobFolder,
  tasks: number[],
  { workers = defaultWorkers(), signal, onProgress }: JobOptions,
): Promise<void> {
  const pending = tasks.filter((task) => !isDone(folder.task(task)));
  if (pending.length === 0) return;
  const stepsIn = (some: number[]): number => sumBy(some, (task) => job.tasks[task]);
  const total = stepsIn(tasks);
  let done = total - stepsIn(pending);
  onProgress?.({ done, total });

  const pool = new WorkerPool<Setup, WorkUnit, void>(
    job.worker,
    job.setup,
    Math.min(workers, pending.length),
  );
  const stop = (): void => void pool.close();
  const queue = pending.values();
  const work = async (): Promise<void> => {
    for (const task of queue) {
      // A task may be done twice, or end early, and still counts for just its steps.
      let left = job.tasks[task];
      const advance = (steps = 1): void => {
        const counted = Math.min(steps, left);
        left -= counted;
        done += counted;
        if (counted > 0) onProgress?.({ done, total });
      };
      await pool.call(folder.task(task), advance);
      advance(left);
    }
  };
  try {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
    await Promise.all(Array.from({ length: pool.size }, work));
  } catch (cause) {
    if (!signal?.aborted) throw cause;
    throw new BedtwinError("interrupted", "Interrupted. Run the same command again to resume.", { cause });
  } finally {
    signal?.removeEventListener("abort", stop);
    await pool.close();
    folder.sweep(pending.map((task) => folder.task(task)));
  }
}
