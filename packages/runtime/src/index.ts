export { type Job, type JobName, type Shard, jobDigest } from "./jobs/job.ts";
export type { WorkOutput } from "./jobs/work-unit.ts";
export * from "./jobs/run-job.ts";
export { type ReportProgress, type WorkerShare, serveCalls, serveTasks } from "./serve-worker.ts";
export * from "./jobs/slurm.ts";
export * from "./worker-pool.ts";
export * from "./heap.ts";
export * from "./child-process.ts";
export { digestOf } from "./code-version.ts";
