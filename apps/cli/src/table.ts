/**
 * Replaces control characters, so that text from a file or another program cannot send escape sequences to the
 * terminal.
 */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, " ");
}

/** Lines up rows under their titles; numbers to the right. */
export function table(titles: string[], rows: (string | number)[][]): string[] {
  const texts = [titles, ...rows].map((row) => row.map((cell) => printable(String(cell))));
  const widths = titles.map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  const numeric = titles.map((_, column) => rows.every((row) => /^-?[\d.]*$/.test(String(row[column]))));
  return texts.map((row) =>
    row
      .map((text, column) => (numeric[column] ? text.padStart(widths[column]) : text.padEnd(widths[column])))
      .join("  ")
      .trimEnd(),
  );
}

/** Such as `3 continue, 1 alarm`. */
export function tally(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []))
    .join(", ");
}
