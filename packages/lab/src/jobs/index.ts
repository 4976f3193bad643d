export { type Job, type JobName, type Shard, jobDigest } from "./job.ts";
export type { Output } from "./piece.ts";
export * from "./run-job.ts";
export { type Advance, type WorkerShare, serveCalls, serveTasks } from "./serve.ts";
export * from "./slurm.ts";
export * from "./worker-pool.ts";
