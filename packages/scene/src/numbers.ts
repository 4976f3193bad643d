import quickselect from "quickselect";

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function sumBy<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** NaN of no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** NaN of no values. */
export function median(values: ArrayLike<number>): number {
  const all: number[] = [];
  // Array.from would iterate, which takes longer than the selection.
  for (let at = 0; at < values.length; at++) all.push(values[at]);
  if (all.length === 0) return NaN;
  const [lower, upper] = [(all.length - 1) >> 1, all.length >> 1];
  quickselect(all, lower);
  if (upper > lower) quickselect(all, upper, upper);
  return (all[lower] + all[upper]) / 2;
}

/** The median of each column. */
export function medians<Row extends number[]>(rows: readonly Row[]): Row {
  return rows[0].map((_, column) => median(rows.map((row) => row[column]))) as Row;
}

/** The value that this share of the others lie below, interpolated between ranks. NaN of none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)];
  return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}

/** If the lower limit is greater than the upper, the result is the lower. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function radians(degrees: number): number {
  return (degrees * Math.PI) / 180;
}
