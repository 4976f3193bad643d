// The workers' side of `WorkerPool` and of `runJob`.
import { serveParent } from "./child-process.ts";
import { type WorkOutput, type WorkUnit, doWorkUnit } from "./jobs/work-unit.ts";

export interface WorkerShare {
  /** This worker's share of the cores. Results must not depend on it. */
  threads: number;
}

/** Says that so many more steps of the task in hand are done; one by default. */
export type ReportProgress = (steps?: number) => void;

export interface WorkerApi<Setup, Input, Result> {
  start(setup: Setup, share: WorkerShare): Promise<void>;
  answer(input: Input): Result | Promise<Result>;
  leave(): void;
}

type Start<Setup, Handler> = (setup: Setup, share: WorkerShare) => Handler | Promise<Handler>;
type Answer<Input, Result> = (input: Input, advance: ReportProgress) => Result | Promise<Result>;
type DoTask<Result> = (task: number, out: WorkOutput, advance: ReportProgress) => Result | Promise<Result>;

/** Makes this process a worker of a `WorkerPool`. `start` runs once, and what it returns answers every call. */
export function serveCalls<Setup, Input, Result>(start: Start<Setup, Answer<Input, Result>>): void {
  let answer: Answer<Input, Result>;
  const api: WorkerApi<Setup, Input, Result> = {
    start: async (setup, share) => void (answer = await start(setup, share)),
    answer: (input) => answer(input, (steps) => void parent.advance(steps)),
    leave: () => process.exit(),
  };
  const parent = serveParent<{ advance: ReportProgress }>(api);
}

/** Makes this process a worker of `runJob`. A task's result is kept as JSON, so it should be small. */
export function serveTasks<Setup, Result>(start: Start<Setup, DoTask<Result>>): void {
  serveCalls<Setup, WorkUnit, void>(async (setup, share) => {
    const doTask = await start(setup, share);
    return (unit, advance) => doWorkUnit(unit, (out) => doTask(Number(unit.name), out, advance));
  });
}
