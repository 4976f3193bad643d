import { Random } from "@bedtwin/synth-data";
import { z } from "zod";

/** All the numbers between two ends. */
export interface Interval {
  from: number;
  to: number;
  whole?: boolean;
}

/** One value for every build, a list to take turns, or a range. */
export type Swept<T> = T | T[] | (T extends number ? Interval : never);

/** A range is cut into this many strata, and each run of that many draws visits them all. */
const STRATA = 8;

export function oneOrMore<T>(one: z.ZodType<T>): z.ZodType<T | T[]> {
  return z.union([one, z.array(one).min(1).max(100)]);
}

export function sweptNumber(one: z.ZodNumber): z.ZodType<Swept<number>> {
  const range = z
    .strictObject({ from: one, to: one })
    .refine(({ from, to }) => from <= to, "from must not be more than to")
    .transform((ends): Interval => ({ ...ends, whole: one.format === "safeint" }));
  return z.union([one, z.array(one).min(1).max(100), range]);
}

/**
 * The value for one draw of many. Choices come up equally often, in an order that is shuffled for each key, so
 * that no two factors move together. A draw does not depend on how many others there are.
 */
export function valueAt<T>(swept: Swept<T>, draw: number, seed: number, key: string): T {
  const turnOf = (length: number): number => {
    const random = new Random(seed, "sweep-order", key, Math.floor(draw / length));
    const ranks = Array.from({ length }, random.next);
    return ranks.filter((rank) => rank < ranks[draw % length]).length;
  };
  if (Array.isArray(swept)) return swept[turnOf(swept.length)] as T;
  if (!isRange(swept)) return swept as T;
  const { from, to, whole } = swept;
  const share = (turnOf(STRATA) + new Random(seed, "sweep-value", key, draw).next()) / STRATA;
  if (whole) return Math.floor(from + share * (to + 1 - from)) as T;
  // Small sizes matter as much as large ones.
  const value = from > 0 ? from * (to / from) ** share : from + share * (to - from);
  return Math.min(to, Math.max(from, Number(value.toPrecision(3)))) as T;
}

export function isRange(value: unknown): value is Interval {
  return typeof value === "object" && value !== null && "from" in value;
}
