import { fork } from "node:child_process";
import { BedtwinError, InputError } from "@bedtwin/scene";
import { createBirpc } from "birpc";

/** Another process's functions. Arguments and results are cloned, typed arrays included, and errors keep their code. */
export type Remote<Api> = {
  [K in keyof Api]: Api[K] extends (...args: infer A) => infer R
    ? (...args: A) => Promise<Awaited<R>>
    : never;
};

export interface Child<Api> {
  call: Remote<Api>;
  /** Settles when the process has ended, with the error that its open and later calls reject with. */
  ended: Promise<BedtwinError>;
  /** Kills the process. One that has something to finish is first asked to, through its own functions. */
  stop(): Promise<void>;
}

/** Starts a process whose entry calls {@link serveParent}. `name` is for errors, as in "printer". */
export function startChild<Api>(
  name: string,
  entry: string,
  forChild: object = {},
  nodeFlags: string[] = [],
): Child<Api> {
  const child = fork(entry, {
    // Only source needs the parent's loader. Its other flags, such as --inspect, would clash.
    execArgv: [...(entry.endsWith(".ts") ? process.execArgv : []), ...nodeFlags],
    serialization: "advanced",
    stdio: ["ignore", "ignore", process.env.BEDTWIN_DEBUG ? "inherit" : "ignore", "ipc"],
  });
  const ended = new Promise<BedtwinError>((resolve) => {
    const died = (how: string): void => {
      const help = "Set BEDTWIN_DEBUG=1 to see what it says.";
      resolve(new BedtwinError(`${name}-died`, `The ${name}'s process died (${how}). ${help}`));
    };
    child.on("error", ({ message }) => died(message));
    child.on("close", (code, signal) => died(signal ?? `exit code ${code}`));
  });
  const { call, rejectOpenCalls } = connect<Api>(child, forChild, () => ended);
  void ended.then(rejectOpenCalls);
  return {
    call,
    ended,
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

/** Answers the parent's calls, and returns the functions that it offers. This process ends with its parent. */
export function serveParent<Parent = object>(api: object): Remote<Parent> {
  // Ctrl-C reaches the whole process group, and it is the parent that decides how things end.
  process.on("SIGINT", () => {}).on("disconnect", () => process.exit());
  if (!process.connected) process.exit();
  return connect<Parent>(process as Channel, api, () => process.exit()).call;
}

interface Channel {
  send(message: object, callback: (error: Error | null) => void): unknown;
  on(event: "message", listener: (message: unknown) => void): unknown;
}

interface SentError {
  code?: string;
  message: string;
  isInput: boolean;
}

function connect<Api>(
  channel: Channel,
  local: object,
  whyClosed: () => Promise<Error>,
): { call: Remote<Api>; rejectOpenCalls(error: Error): void } {
  const rpc = createBirpc<object, object>(local, {
    timeout: -1,
    on: (listener) => void channel.on("message", listener),
    // Not awaited: a call that failed while its message was still on the way would have nobody to hear of it.
    post: (message) => void channel.send(message, (error) => error && whyClosed().then(rejectOpenCalls)),
    serialize: (message) => (message.e ? { ...message, e: packError(message.e) } : message),
    deserialize: (message) => (message.e ? { ...message, e: unpackError(message.e) } : message),
  });
  const rejectOpenCalls = (error: Error): void => void rpc.$rejectPendingCalls(({ reject }) => reject(error));
  return { call: rpc as unknown as Remote<Api>, rejectOpenCalls };
}

function packError(error: NodeJS.ErrnoException): SentError {
  if (process.env.BEDTWIN_DEBUG) console.error(error);
  return { code: error.code, message: error.message, isInput: error instanceof InputError };
}

function unpackError({ code = "process-failed", message, isInput }: SentError): BedtwinError {
  return new (isInput ? InputError : BedtwinError)(code, message);
}
