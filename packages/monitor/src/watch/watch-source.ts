import { setTimeout as sleep } from "node:timers/promises";
import { printerAddress } from "../opcua/printer-client.ts";
import { folderSource, watchFolder } from "../sources/folder/watch-folder.ts";
import { type PrinterWatchOptions, watchPrinter } from "../sources/watch-printer.ts";
import type { Retention } from "../store/records.ts";
import { Store } from "../store/store.ts";
import type { MonitorConfig } from "./config.ts";
import { loadJudge } from "./judge.ts";
import type { RecorderHooks, WatchReport } from "./recorder.ts";
import { Webhook } from "./webhook.ts";

export interface WatchOptions
  extends
    MonitorConfig,
    RecorderHooks,
    Pick<PrinterWatchOptions, "observeOnly" | "once" | "signal" | "onStatus"> {
  /** The store's folder; `./bedtwin-data` by default. */
  store?: string;
}

const PRUNE_EVERY_MS = 30_000;
/** With a scheme, or a host and a port. */
const ADDRESS = /^\s*([a-z][\w.+-]+:\/\/|[\w.-]{2,}:\d+\s*$)/i;

/** Watches a printer's `opc.tcp://` address or a folder, job after job, until the signal is aborted. */
export async function watchSource(source: string, options: WatchOptions = {}): Promise<WatchReport[]> {
  const { retention, onNote = (): void => {} } = options;
  const isPrinter = ADDRESS.test(source);
  const name = isPrinter ? printerAddress(source) : folderSource(source);
  const judge = await loadJudge(options);
  const store = new Store(options.store ?? "bedtwin-data");
  const webhook = options.webhook && new Webhook(store, name, options.webhook, onNote);
  const ended = new AbortController();
  let pruning: Promise<void> | undefined;
  try {
    if (retention) {
      // The first round comes before any frame, since it may be what frees a full disk.
      await prune(store, retention, onNote);
      pruning = keepPruning(store, retention, onNote, ended.signal);
    }
    webhook?.wake();
    const common = { ...options, store, judge, webhook };
    return await (isPrinter
      ? watchPrinter({ ...common, address: name })
      : watchFolder({ ...common, folder: source }));
  } finally {
    ended.abort();
    await Promise.allSettled([pruning, webhook?.close()]);
    store.close();
  }
}

/** Prunes one last time when it is told to end. */
async function keepPruning(
  store: Store,
  retention: Retention,
  onNote: (note: string) => void,
  until: AbortSignal,
): Promise<void> {
  while (!until.aborted) {
    await sleep(PRUNE_EVERY_MS, undefined, { signal: until }).catch(() => {});
    await prune(store, retention, onNote);
  }
}

async function prune(store: Store, retention: Retention, onNote: (note: string) => void): Promise<void> {
  try {
    const count = await store.prune(retention);
    if (count > 0) onNote(`The retention rule deleted ${count === 1 ? "1 frame" : `${count} frames`}.`);
  } catch (error) {
    onNote(`The retention rule could not be applied. ${(error as Error).message}`);
  }
}
