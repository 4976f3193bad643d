import { codeVersion, digestOf } from "../code-version.ts";
import type { WorkOutput } from "./work-unit.ts";

/** What tells one job from another. */
export interface JobName {
  /** The command that makes it, such as `dataset`. */
  kind: string;
  /** As JSON, all that decides the result: settings, the seed, digests of input files. It names no machine's paths. */
  identity: object;
  /** The number of steps in each task, which serves only to show progress. Tasks count from 0. */
  tasks: readonly number[];
}

/** Numbered tasks that depend on nothing but their number and the setup, and a step that joins their results. */
export interface Job<Setup, Result, Merged> extends JobName {
  /** The path of a file that calls `serveTasks`. */
  worker: string;
  /** Sent once to each worker. */
  setup: Setup;
  /** What a step is, in the plural. */
  unit: string;
  /** Runs when every task is done. `results` come in the tasks' order, one at a time from the disk. */
  merge(results: Iterable<Result>, out: WorkOutput): Merged | Promise<Merged>;
}

/** One of `count` equal shares of the tasks. Shard 0 is shard `count`, so a scheduler may count from 0 or from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** Tasks are dealt out in turn, which evens out runs of long ones. */
export function inShard(task: number, { index, count }: Shard): boolean {
  return (task + 1) % count === index % count;
}

/** Eight hexadecimal digits that change with the identity and with bedtwin's code. */
export function jobDigest(identity: object): string {
  return digestOf(JSON.stringify([codeVersion(), identity])).slice(0, 8);
}
