import { z } from "zod";

/** A field of a profile: its bounds, its default, and the words that editors and the docs show for it. */
export function boundedNumber(
  low: number,
  high: number,
  usual: number,
  meaning: string,
): z.ZodDefault<z.ZodNumber> {
  return z.number().min(low).max(high).default(usual).describe(meaning);
}
