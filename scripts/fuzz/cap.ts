import { Worker } from "node:worker_threads";

export interface Cap {
  /** The most that this process may hold, typed arrays and native libraries included. */
  megabytes: number;
  /** The most that one task may take. CPU time, unlike the clock's, is the same on a busy machine. */
  cpuSeconds: number;
}

/** The signal that ends a process which went past each cap. */
export const OVER = { SIGKILL: "the memory cap", SIGTERM: "the time limit" };

// On a thread of its own, since the task may never yield.
const WATCHDOG = `
const { megabytes, cpuSeconds, task } = require("node:worker_threads").workerData;
let watched, start;
setInterval(() => {
  if (watched !== Atomics.load(task, 0)) [watched, start] = [Atomics.load(task, 0), process.cpuUsage()];
  const { user, system } = process.cpuUsage(start);
  if (process.memoryUsage.rss() > megabytes * 1e6) process.kill(process.pid, "SIGKILL");
  if (user + system > cpuSeconds * 1e6) process.kill(process.pid, "SIGTERM");
}, 20);`;

/** Has this process killed once it passes a cap. Call what it returns at the start of each task. */
export function capProcess(cap: Cap): () => void {
  const task = new Int32Array(new SharedArrayBuffer(4));
  new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: { ...cap, task } }).unref();
  return () => void Atomics.add(task, 0, 1);
}
