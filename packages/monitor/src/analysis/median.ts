import quickselect from "quickselect";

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
