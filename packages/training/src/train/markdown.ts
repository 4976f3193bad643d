import { basename } from "node:path";

export type Cell = string | number;

export function markdownTable(titles: readonly string[], rows: readonly (readonly Cell[])[]): string {
  return [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A card travels with its model, so it names no folder above a file. */
export function nameOf(path: string): string {
  return basename(path)
    .replaceAll(/[\\`*_[\]<>|&]/g, "\\$&")
    .replaceAll(/\s+/g, " ");
}
