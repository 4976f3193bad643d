// The workers' side of `WorkerPool` and of `runJob`.
import { InputError } from "@bedtwin/scene";
import type { Advance, Greeting, Reply, WorkerShare } from "./messages.ts";
import { type Output, type Piece, makePiece } from "./piece.ts";

type Start<Setup, Handler> = (setup: Setup, share: WorkerShare) => Handler | Promise<Handler>;
type Answer<Input, Result> = (input: Input, advance: Advance) => Result | Promise<Result>;
type DoTask<Result> = (task: number, out: Output, advance: Advance) => Result | Promise<Result>;

/** Makes this process a worker of a `WorkerPool`. `start` runs once, and what it returns answers every call. */
export function serveCalls<Setup, Input, Result>(start: Start<Setup, Answer<Input, Result>>): void {
  // Ctrl-C reaches the whole process group. The parent decides when work ends, and this process ends with it.
  process.on("SIGINT", () => {}).on("disconnect", () => process.exit());
  if (!process.connected) process.exit();
  // Sending fails only when the parent has gone, and then this process is about to exit.
  const send = (reply: Reply<Result>): void => void process.send!(reply, () => {});

  process.once("message", ({ setup, share }: Greeting<Setup>) => {
    let answer: Answer<Input, Result> | undefined;
    process.on("message", async (order: { input: Input }) => {
      try {
        answer ??= await start(setup, share);
        send({ result: await answer(order.input, (steps = 1) => send({ steps })) });
      } catch (error) {
        const { code = "task-failed", message, stack } = error as NodeJS.ErrnoException;
        send({ failure: { code, message, stack, isInput: error instanceof InputError } });
      }
    });
  });
}

/** Makes this process a worker of `runJob`. A task's result is kept as JSON, so it should be small. */
export function serveTasks<Setup, Result>(start: Start<Setup, DoTask<Result>>): void {
  serveCalls<Setup, Piece, void>(async (setup, share) => {
    const doTask = await start(setup, share);
    return (piece, advance) => makePiece(piece, (out) => doTask(Number(piece.name), out, advance));
  });
}
