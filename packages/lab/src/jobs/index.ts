export { type Job, type JobName, type Shard, jobDigest } from "./job.ts";
export type { Advance, WorkerShare } from "./messages.ts";
export type { Output } from "./piece.ts";
export * from "./run-job.ts";
export * from "./serve.ts";
export * from "./slurm.ts";
export * from "./worker-pool.ts";
