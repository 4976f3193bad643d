import { number, plural } from "@bedtwin/scene";
import type { Measured } from "./estimates.ts";
import { type MeasureName, MEASURES } from "./measures/measures.ts";

/** Three significant digits or so, and never an exponent. */
export function figure(value: number): string {
  const size = Math.abs(value);
  return number(value, size >= 100 || size === 0 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3);
}

/** A measure's value without its unit, but for a share, which is in per cent. */
function bare(name: MeasureName, value: number): string {
  return MEASURES[name].type.endsWith("share") ? `${number(100 * value, 1)}%` : figure(value);
}

export function measureValueText(name: MeasureName, value: number | null): string {
  return value === null ? "no data" : `${bare(name, value)} ${MEASURES[name].unit ?? ""}`.trim();
}

export function intervalText(name: MeasureName, { low, high }: Pick<Measured, "low" | "high">): string {
  return low === null || high === null ? "" : `${bare(name, low)} to ${bare(name, high)}`;
}

/** Such as "57 of 60 faults". */
export function basisText(name: MeasureName, { count, of }: Measured): string {
  const { type, of: things } = MEASURES[name];
  const whole = plural(of, things.slice(0, -1));
  return type === "mean" || of === 0 ? whole : `${number(count)} ${type === "rate" ? "in" : "of"} ${whole}`;
}

export function pText(p: number): string {
  return p < 0.001 ? "< 0.001" : number(p, 3);
}
