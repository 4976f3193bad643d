import { fileURLToPath } from "node:url";
import type { PrinterClient } from "@bedtwin/monitor";
import { type Child, startChild } from "@bedtwin/runtime";
import type { StillPrinter } from "./printer.ts";

/** Takes one frame, checks it, and answers it. */
export type Exchange = () => Promise<void>;

export function startStillPrinter(): Child<StillPrinter> {
  return startChild("printer", fileURLToPath(new URL("printer.ts", import.meta.url)));
}

export function withPrinter(client: PrinterClient): Exchange {
  const shots = client.join();
  return async () => {
    const { value: shot } = await shots.next();
    if (!shot || shot.loss) throw new Error("The printer sent no whole frame.");
    await client.sendVerdict({ ...shot, action: "continue", reason: "" });
  };
}
