import { type ChildProcess, fork } from "node:child_process";
import { BedtwinError, InputError } from "@bedtwin/scene";
import type { Advance, Greeting, Reply } from "./messages.ts";

/** How long a worker has to end its own children and leave, before it is killed. */
const GRACE_MS = 3000;

/** One long-lived child. It is a process because ONNX Runtime crashes when a second thread loads it. */
export class WorkerProcess<Setup, Input, Result> {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #death?: BedtwinError;
  #call?: { advance?: Advance; resolve(result: Result): void; reject(error: Error): void };

  constructor(entry: string, greeting: Greeting<Setup>) {
    const child = fork(entry, {
      // Only source needs the parent's loader. Its other flags, such as --inspect, would clash.
      execArgv: entry.endsWith(".ts") ? process.execArgv : [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", process.env.BEDTWIN_DEBUG ? "inherit" : "ignore", "ipc"],
    });
    this.#child = child;
    this.#ended = new Promise<string>((resolve) => {
      child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on("error", ({ message }) => resolve(message));
    }).then((how) => {
      const advice = "If memory ran out, use fewer workers. Set BEDTWIN_DEBUG=1 to see what it says.";
      this.#death = new BedtwinError("worker-died", `A worker died (${how}). ${advice}`);
      this.#call?.reject(this.#death);
    });
    child.on("message", (reply: Reply<Result>) => this.#receive(reply));
    // Sending fails only when the child has gone, which its exit reports.
    child.send(greeting, () => {});
  }

  get dead(): boolean {
    return this.#death !== undefined;
  }

  call(input: Input, advance?: Advance): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#call = { advance, resolve, reject };
      this.#child.send({ input }, () => {});
    });
  }

  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    const deadline = setTimeout(() => this.#child.kill("SIGKILL"), GRACE_MS);
    await this.#ended;
    clearTimeout(deadline);
  }

  #receive(reply: Reply<Result>): void {
    if ("steps" in reply) this.#call?.advance?.(reply.steps);
    else if ("failure" in reply) {
      const { code, message, stack, isInput } = reply.failure;
      this.#call?.reject(Object.assign(new (isInput ? InputError : BedtwinError)(code, message), { stack }));
    } else this.#call?.resolve(reply.result);
  }
}
