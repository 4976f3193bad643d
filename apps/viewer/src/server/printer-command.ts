import { PrinterClient } from "@bedtwin/monitor";
import { MAX_PART_ID } from "@bedtwin/scene";
import { z } from "zod";
import type { PrinterCommand } from "./api.ts";

export const commandSchema: z.ZodType<PrinterCommand> = z.union([
  z.strictObject({ command: z.enum(["pause", "resume", "recoat"]) }),
  z.strictObject({ command: z.literal("exclude-part"), part: z.int().min(1).max(MAX_PART_ID) }),
]);

/** Calls one of the printer's OPC UA methods, on a connection that lasts as long as the call. */
export async function sendCommand(address: string, order: PrinterCommand): Promise<void> {
  const printer = await PrinterClient.connect(address);
  try {
    await (order.command === "exclude-part" ? printer.excludePart(order.part) : printer[order.command]());
  } finally {
    await printer.close();
  }
}
