export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median of each column. */
export function medians<Row extends number[]>(rows: readonly Row[]): Row {
  return rows[0].map((_, column) => median(rows.map((row) => row[column]))) as Row;
}
