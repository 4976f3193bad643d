import { setTimeout as sleep } from "node:timers/promises";
import { BedtwinError } from "@bedtwin/scene";

export interface ConnectionOptions {
  /** Aborting it leaves the build, with all that was seen so far stored. */
  signal?: AbortSignal;
  onNote?(note: string): void;
}

/** What is done over a line. */
export interface ConnectionTask<Client> {
  connect(): Promise<Client>;
  /** Calls `isWorking` whenever it has got something done. If it returns, it is connected anew after a while. */
  attend(client: Client, isWorking: () => void): Promise<void>;
  readonly isDone: boolean;
  /** The line has failed. Returns whether that cut a build short. */
  interrupted(): boolean;
  /** Leaves the build in hand, if there is one. */
  leave(): Promise<void>;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

/** Faults of the line, which pass by themselves. */
const PASSING = ["printer-lost", "line-fault", "not-joined"];
/** At the start these are mistakes. Later they are how a restart looks, or a printer that has yet to miss the old line. */
const PASSING_LATER = ["printer-unreachable", "printer-error", "not-a-printer", "monitor-present"];
/** These too are mistakes at the start. Later each is told, and the monitor waits for someone to put it right. */
const WANTING_HELP = ["server-untrusted", "monitor-untrusted", "no-encryption", "bad-node-map"];

/** Keeps an attendant connected until it is done or the signal is aborted. */
export async function stayConnected<Client extends { close(): Promise<void> }>(
  attendant: ConnectionTask<Client>,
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
    const later = [...PASSING_LATER, ...WANTING_HELP];
    // Hanging up fails whichever call was under way.
    if (signal?.aborted && [...PASSING, ...later].includes(code)) return;
    if (!PASSING.includes(code) && (isFirst || !later.includes(code))) throw error;
    const isNews = !isDown && (attendant.interrupted() || isFirst);
    isDown = true;
    if (!isNews && (said.has(code) || !WANTING_HELP.includes(code))) return;
    said.add(code);
    onNote?.(`${(error as Error).message} Trying again until it answers.`);
  };

  try {
    for (let isFirst = true; !signal?.aborted; isFirst = false) {
      await attendOnce(attendant, isWorking, signal).catch((error: unknown) => failed(error, isFirst));
      if (attendant.isDone) break;
      await sleep(waitMs, undefined, { signal }).catch(() => {});
      waitMs = Math.min(LONGEST_RETRY_MS, 2 * waitMs);
    }
  } catch (error) {
    // A store that is full cannot take the end either, and the first failure says more.
    await attendant.leave().catch(() => {});
    throw error;
  }
  await attendant.leave();
}

async function attendOnce<Client extends { close(): Promise<void> }>(
  attendant: ConnectionTask<Client>,
  isWorking: () => void,
  signal: AbortSignal | undefined,
): Promise<void> {
  const client = await attendant.connect();
  const hangUp = (): void => void client.close();
  signal?.addEventListener("abort", hangUp);
  try {
    if (!signal?.aborted) await attendant.attend(client, isWorking);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await client.close();
  }
}
