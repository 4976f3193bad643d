import { BedtwinError } from "@bedtwin/scene";

export function lostPrinter(address: string, cause?: unknown): BedtwinError {
  return new BedtwinError("printer-lost", `Lost the printer at ${address}.`, { cause });
}
