import type { PrinterState } from "@bedtwin/scene";

/** One line for a printer that has changed its state. */
export function statusLine(state: PrinterState, layer: number, reason: string): string {
  const line = `${state[0].toUpperCase()}${state.slice(1)} at layer ${layer}. ${reason}`.trim();
  // The reason may come from another program, whose text must not steer the terminal.
  return line.replaceAll(/\p{Cc}/gu, " ");
}
