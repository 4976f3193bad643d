/** The start of every page that scripts/write-reference.ts writes. */
export function pageStart(title: string): string {
  return `# ${title}\n\n<!-- Written by scripts/write-reference.ts. Change the code, not this page. -->`;
}

/** Without rows there is no table. */
export function table(titles: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0
    ? ""
    : [line(titles), `|${"---|".repeat(titles.length)}`, ...rows.map(line)].join("\n");
}

export function code(value: unknown): string {
  return `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
}

export function pageOf(blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
