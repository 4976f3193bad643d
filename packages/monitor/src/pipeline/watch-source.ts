import { InputError } from "@bedtwin/scene";
import { folderSource } from "../sources/folder/listing.ts";
import { watchFolder } from "./folder/watch-folder.ts";
import { watchMapped } from "./mapped/watch-mapped.ts";
import { loginFromEnvironment, printerAddress } from "../sources/opcua/address.ts";
import { type PrinterWatchOptions, watchPrinter } from "./printer/watch-printer.ts";
import { Store } from "../store/store.ts";
import { withStoreModel } from "../store/taught-models.ts";
import type { MonitorConfig } from "./config.ts";
import { loadJudge } from "./load-judge.ts";
import type { RecorderHooks, WatchReport } from "./recorder.ts";
import { RetentionTask } from "../store/retention.ts";
import { Webhook } from "../report/webhook.ts";

export interface WatchOptions
  extends
    MonitorConfig,
    RecorderHooks,
    Pick<PrinterWatchOptions, "login" | "observeOnly" | "once" | "signal" | "onStatus"> {
  /** The store's folder; `./bedtwin-data` by default. */
  store?: string;
}

/** With a scheme, or a host and a port. */
const ADDRESS = /^\s*([a-z][\w.+-]+:\/\/|(\S+@)?[\w.-]{2,}:\d+\s*$)/i;

/**
 * Watches a printer's `opc.tcp://` address or a folder, job after job, until the signal is aborted.
 * Unless a login is given, it takes the environment's.
 */
export async function watchSource(source: string, options: WatchOptions = {}): Promise<WatchReport[]> {
  const { retention, nodeMap, onNote = (): void => {} } = options;
  const isPrinter = ADDRESS.test(source);
  const name = isPrinter ? printerAddress(source) : folderSource(source);
  if (nodeMap && !isPrinter) {
    const help = "Give the machine's opc.tcp:// address, and name the folder under frames in the map.";
    throw new InputError("bad-node-map", `A node map is no use with a folder for a source. ${help}`);
  }
  const login = isPrinter ? (options.login ?? loginFromEnvironment()) : undefined;
  const { store: folder = "bedtwin-data" } = options;
  const judge = await loadJudge(withStoreModel(options, folder));
  const store = new Store(folder, { isRepeatable: !isPrinter && options.once });
  const webhook = options.webhook && new Webhook(store, name, options.webhook, onNote);
  const pruner = retention && new RetentionTask(store, name, retention, onNote);
  const onResult: WatchOptions["onResult"] = (result, origin) => {
    options.onResult?.(result, origin);
    void pruner?.wake();
  };
  try {
    // The first round comes before any frame, since it may be what frees a full disk.
    await pruner?.wake();
    webhook?.wake();
    const common = { ...options, store, judge, login, webhook, onResult };
    if (nodeMap) return await watchMapped({ ...common, address: name, nodeMap });
    return await (isPrinter
      ? watchPrinter({ ...common, address: name })
      : watchFolder({ ...common, folder: source }));
  } finally {
    await Promise.allSettled([pruner?.close(), webhook?.close()]);
    store.close();
  }
}
