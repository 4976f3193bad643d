import type { PrinterState } from "@bedtwin/protocol";
import { printable } from "./table.ts";

/** One line for a printer that has changed its state. */
export function statusLine(state: PrinterState, layer: number, reason: string): string {
  return printable(`${state[0].toUpperCase()}${state.slice(1)} at layer ${layer}. ${reason}`.trim());
}
