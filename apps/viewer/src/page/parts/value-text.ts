import type { Chart } from "@bedtwin/monitor";
import { number } from "../words.ts";

/** A chart with a limit on each side shows the sign. `digits` are those of a percentage, and other units have one more. */
export function chartValueText(
  { unit, limits }: Chart,
  value: number | null | undefined,
  digits: 0 | 1 = 1,
): string {
  if (typeof value !== "number") return "–";
  const sign = limits.length > 1 && value > 0 ? "+" : "";
  return (
    sign + (unit === "%" ? `${number(100 * value, digits)}%` : `${number(value, digits ? 2 : 1)} ${unit}`)
  );
}
