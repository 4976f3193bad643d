import { setTimeout as sleep } from "node:timers/promises";
import type { LiveStatus, PrinterClient } from "./printer-client.ts";

const INTERVAL_MS = 200;

/** Reads the printer's status again and again. Once `until` is aborted it looks one last time, and returns what it saw. */
export async function followStatus(
  printer: PrinterClient,
  until: AbortSignal,
  onStatus: (status: LiveStatus) => Promise<void>,
): Promise<LiveStatus> {
  for (;;) {
    const isLast = until.aborted;
    const status = await printer.status();
    await onStatus(status);
    if (isLast) return status;
    await sleep(INTERVAL_MS, undefined, { signal: until }).catch(() => {});
  }
}
