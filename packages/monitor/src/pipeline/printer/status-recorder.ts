import { isDeepStrictEqual } from "node:util";
import { momentOf } from "@bedtwin/scene";
import type { PrinterStatus } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { LiveStatus, PrinterClient } from "../../sources/opcua/printer-client.ts";

/** Keeps the store's copy of a printer's status and of its log of operator actions up to date. */
export class StatusRecorder {
  readonly #store: Store;
  readonly #buildId: number;
  #known: PrinterStatus;
  #actionCount: number;
  #isConnected = false;

  constructor(store: Store, buildId: number) {
    this.#store = store;
    this.#buildId = buildId;
    this.#known = store.build(buildId)!.printer;
    this.#actionCount = store.operatorActions(buildId).length;
  }

  /** Returns whether the status is news, which the first of a connection always is. */
  async heard(printer: PrinterClient, live: LiveStatus): Promise<boolean> {
    const { state, reason, excluded, dose, exposure, actionCount } = live;
    const actions =
      actionCount > this.#actionCount ? (await printer.operatorActions()).slice(this.#actionCount) : [];
    const status = {
      state,
      reason,
      excluded,
      dose,
      exposure,
      ...(state === "paused" && { pausedAt: momentOf(live) }),
    };
    const isNews = !this.#isConnected || !isDeepStrictEqual(this.#known, status);
    if (isNews || actions.length > 0) this.#store.setPrinterStatus(this.#buildId, status, actions);
    this.#known = status;
    this.#actionCount += actions.length;
    this.#isConnected = true;
    return isNews;
  }

  lost(): void {
    this.#isConnected = false;
    this.#store.setPrinterStatus(this.#buildId, { ...this.#known, state: "disconnected" });
  }
}
