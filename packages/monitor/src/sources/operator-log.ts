import { isDeepStrictEqual } from "node:util";
import type { Moment } from "@bedtwin/scene";
import type { LiveStatus } from "../opcua/printer-client.ts";
import type { OperatorAction, PrinterStatus } from "../store/records.ts";
import type { Store } from "../store/store.ts";

const BY_OPERATOR = /^The operator\b/;
/** The printer lifts this pause by itself when a monitor joins. */
const FOR_LACK_OF_MONITOR = /^The monitor (disconnected|went silent)/;

/** Stores a printer's status. The printer does not say what its operator does, so that is told from the changes. */
export class OperatorLog {
  readonly #store: Store;
  readonly #buildId: number;
  #known: PrinterStatus;
  #isConnected = false;

  constructor(store: Store, buildId: number) {
    this.#store = store;
    this.#buildId = buildId;
    this.#known = store.build(buildId)!.printer;
  }

  /** Returns whether that is news, which the first status of a connection always is. */
  heard({ layer, state, reason, excluded }: LiveStatus): boolean {
    const before = this.#known;
    if (this.#isConnected && isDeepStrictEqual(before, { state, reason, excluded })) return false;
    this.#isConnected = true;
    const actions: Omit<OperatorAction, "at">[] = excluded
      .filter((part) => !before.excluded.includes(part))
      .map((part) => ({ layer, action: "exclude-part", part }));
    const did = (action: OperatorAction["action"]): unknown => actions.push({ layer, action, part: null });
    if (state === "paused" && BY_OPERATOR.test(reason) && reason !== before.reason) did("pause");
    if (state === "stopped" && before.state !== "stopped") did("abort");
    const wasHeld = before.state === "paused" && !FOR_LACK_OF_MONITOR.test(before.reason);
    if (wasHeld && state !== "paused" && state !== "stopped") did("resume");
    this.#known = { state, reason, excluded };
    this.#store.setPrinterStatus(this.#buildId, this.#known, actions);
    return true;
  }

  /** A stroke that no verdict brought about is the operator's. */
  sawAnotherStroke({ layer, phase, attempt }: Moment): void {
    const before = this.#store.result(this.#buildId, { layer, phase, attempt: attempt - 1 });
    if (!before || (before.action === "recoat" && !before.confirm && this.#known.state !== "paused")) return;
    this.#store.setPrinterStatus(this.#buildId, this.#known, [{ layer, action: "recoat", part: null }]);
  }

  lost(): void {
    this.#isConnected = false;
    this.#store.setPrinterStatus(this.#buildId, { ...this.#known, state: "disconnected" });
  }
}
