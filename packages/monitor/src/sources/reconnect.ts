import { setTimeout as sleep } from "node:timers/promises";
import { BedtwinError } from "@bedtwin/scene";

export interface ConnectionOptions {
  /** Aborting it leaves the build, with all that was seen so far stored. */
  signal?: AbortSignal;
  onNote?(note: string): void;
}

/** Work that needs a connection. */
export interface ConnectionTask<Client> {
  connect(): Promise<Client>;
  /** Calls `isWorking` whenever it has got something done. If it returns, it is connected anew after a while. */
  attend(client: Client, isWorking: () => void): Promise<void>;
  readonly isDone: boolean;
  /** The connection has failed. Returns whether that cut a build short. */
  interrupted(): boolean;
  /** Leaves the build in hand, if there is one. */
  leave(): Promise<void>;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

/** Connection errors that clear by themselves. */
const TRANSIENT = ["printer-lost", "line-fault", "not-joined"];
/**
 * On the first connection these are the user's mistakes. Later they mean that the printer is restarting, or has not yet
 * noticed that the old connection is gone, so they are retried.
 */
const TRANSIENT_ONCE_STARTED = ["printer-unreachable", "printer-error", "not-a-printer", "monitor-present"];
/**
 * These are fatal on the first connection too. Later each is reported, and the monitor retries until someone fixes it.
 */
const NEEDS_OPERATOR = ["server-untrusted", "monitor-untrusted", "no-encryption", "bad-node-map"];

/** Runs a task over a connection, and reconnects after each loss, until it is done or the signal is aborted. */
export async function stayConnected<Client extends { close(): Promise<void> }>(
  task: ConnectionTask<Client>,
  { signal, onNote }: ConnectionOptions,
): Promise<void> {
  const said = new Set<string>();
  let waitMs = FIRST_RETRY_MS;
  let isDown = false;
  const isWorking = (): void => {
    if (said.size > 0) onNote?.("The printer is back.");
    said.clear();
    [waitMs, isDown] = [FIRST_RETRY_MS, false];
  };
  const failed = (error: unknown, isFirst: boolean): void => {
    const code = error instanceof BedtwinError ? error.code : "";
    const later = [...TRANSIENT_ONCE_STARTED, ...NEEDS_OPERATOR];
    // Closing the connection fails any call that is under way.
    if (signal?.aborted && [...TRANSIENT, ...later].includes(code)) return;
    if (!TRANSIENT.includes(code) && (isFirst || !later.includes(code))) throw error;
    const isNews = !isDown && (task.interrupted() || isFirst);
    isDown = true;
    if (!isNews && (said.has(code) || !NEEDS_OPERATOR.includes(code))) return;
    said.add(code);
    onNote?.(`${(error as Error).message} Trying again until it answers.`);
  };

  try {
    for (let isFirst = true; !signal?.aborted; isFirst = false) {
      await attendOnce(task, isWorking, signal).catch((error: unknown) => failed(error, isFirst));
      if (task.isDone) break;
      await sleep(waitMs, undefined, { signal }).catch(() => {});
      waitMs = Math.min(LONGEST_RETRY_MS, 2 * waitMs);
    }
  } catch (error) {
    // If the store is full, recording the build's end fails too. The first error is the more useful one.
    await task.leave().catch(() => {});
    throw error;
  }
  await task.leave();
}

async function attendOnce<Client extends { close(): Promise<void> }>(
  task: ConnectionTask<Client>,
  isWorking: () => void,
  signal: AbortSignal | undefined,
): Promise<void> {
  const client = await task.connect();
  const hangUp = (): void => void client.close();
  signal?.addEventListener("abort", hangUp);
  try {
    if (!signal?.aborted) await task.attend(client, isWorking);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await client.close();
  }
}
