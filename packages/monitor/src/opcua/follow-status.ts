import { setTimeout as sleep } from "node:timers/promises";
import type { LiveStatus, PrinterClient } from "./printer-client.ts";

const INTERVAL_MS = 200;

/**
 * Reports the printer's status at first and whenever its state, reason or excluded parts change. Once `until`
 * is aborted it looks one last time, and returns what it saw.
 */
export async function followStatus(
  printer: PrinterClient,
  until: AbortSignal,
  onChange: (status: LiveStatus) => void,
): Promise<LiveStatus> {
  for (let known = ""; ;) {
    const isLast = until.aborted;
    const status = await printer.status();
    const heard = JSON.stringify([status.state, status.reason, status.excluded]);
    if (heard !== known) onChange(status);
    known = heard;
    if (isLast) return status;
    await sleep(INTERVAL_MS, undefined, { signal: until }).catch(() => {});
  }
}
