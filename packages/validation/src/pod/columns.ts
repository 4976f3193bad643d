import { InputError, few } from "@bedtwin/scene";
import { hitIn, isSize } from "./cells.ts";

/** Each is a column's heading, or its number from 1. */
export interface ColumnChoice {
  sizeColumn?: string;
  hitColumn?: string;
}

export interface TableColumn {
  at: number;
  name: string;
}

const SIZE_HEADING = /size|length|diameter|width|depth|area|^a\b|^x$|(\b|_)(mm|[uµμ]m)\b/i;
const HIT_HEADING = /hit|detect|found|result|outcome|^y$/i;
const LABEL_HEADING =
  /^(index|id|no|nr|n|#|row|specimen|sample|inspector|operator)\.?$|[\s_](id|no|nr|number|#)\.?$/i;

/** Whether a row has a size in one cell and a hit or miss in another. */
export function isDataRow(row: readonly string[]): boolean {
  const hits = row.filter((cell) => hitIn(cell) !== undefined);
  return hits.length > 0 && row.some((cell) => isSize(cell) && (hits.length > 1 || cell !== hits[0]));
}

/** Finds the two columns by what they hold, and then by their headings. It never picks between equals. */
export function findColumns(
  rows: readonly string[][],
  choice: ColumnChoice,
): { size: TableColumn; hit: TableColumn; firstRow: number } {
  const data = rows.filter(isDataRow);
  const width = data.reduce((widest, row) => Math.max(widest, row.length), 0);
  const places = [...Array(width).keys()];
  const share = (at: number, fits: (cell?: string) => boolean): number =>
    data.filter((row) => fits(row[at])).length / data.length;
  const hitPlaces = places.filter((at) => share(at, (cell) => hitIn(cell) !== undefined) > 0.9);
  const sizePlaces = places.filter((at) => !hitPlaces.includes(at) && share(at, isSize) > 0.5);

  const { headings, firstRow } = findHeadings(rows, sizePlaces, hitPlaces);
  if (headings && hitPlaces.length > 0 && hitPlaces.at(-1)! >= headings.length) {
    const advice = "If sizes have decimal commas, put them in quotes or separate the columns with semicolons";
    throw new InputError("bad-column", `The rows have more cells than the headings. ${advice}.`);
  }
  const heading = (at: number): string => headings?.[at] ?? "";
  const columns = places.map((at) => ({ at, name: heading(at) || `column ${at + 1}` }));

  const countsRows = (at: number): boolean =>
    data.every((row, n) => Number(row[at]) === Number(data[0][at]) + n);
  const measures = sizePlaces.filter((at) => !LABEL_HEADING.test(heading(at)));
  const sizes = measures.filter(
    (at) => measures.length === 1 || SIZE_HEADING.test(heading(at)) || !countsRows(at),
  );
  return {
    hit: pick(columns, hitPlaces, HIT_HEADING, "hit", choice.hitColumn),
    size: pick(columns, sizes, SIZE_HEADING, "size", choice.sizeColumn),
    firstRow,
  };
}

/** A title has fewer words over the columns than the headings do, and a row of units under them has no more. */
function findHeadings(
  rows: readonly string[][],
  sizePlaces: number[],
  hitPlaces: number[],
): { headings?: string[]; firstRow: number } {
  const used = [...sizePlaces, ...hitPlaces];
  const start = rows.findIndex((row) => isDataRow(row) && sizePlaces.some((at) => isSize(row[at])));
  const words = rows
    .slice(0, start)
    .map((row) => (used.some((at) => isSize(row[at])) ? 0 : used.filter((at) => row[at]).length));
  const most = words.reduce((a, b) => Math.max(a, b), 2);
  const last = words.lastIndexOf(most);
  const namesSizes = (row: string[]): boolean => sizePlaces.some((at) => SIZE_HEADING.test(row[at] ?? ""));
  if (words[last - 1] !== most) return { headings: rows[last], firstRow: last + 1 };
  // Under the headings, a row such as `n/a,yes` is a flaw that lacks its size, and must not pass for units.
  const isFlaw = !namesSizes(rows[last]) && hitPlaces.some((at) => hitIn(rows[last][at]) !== undefined);
  const headings = isFlaw || namesSizes(rows[last - 1]) ? rows[last - 1] : rows[last];
  return { headings, firstRow: isFlaw ? last : last + 1 };
}

function pick(
  columns: TableColumn[],
  places: number[],
  usual: RegExp,
  role: "size" | "hit",
  chosen?: string,
): TableColumn {
  const names = (some: TableColumn[]): string =>
    few(
      some.map(({ name }) => JSON.stringify(name)),
      8,
    );
  if (chosen !== undefined) {
    const column =
      columns.find(({ name }) => name.toLowerCase() === chosen.toLowerCase()) ?? columns[Number(chosen) - 1];
    if (column) return column;
    throw new InputError("bad-column", `There is no column "${chosen}". Choose from ${names(columns)}.`);
  }
  const fitting = places.map((at) => columns[at]);
  const headed = fitting.filter(({ name }) => usual.test(name));
  const likely = headed.length > 0 ? headed : fitting;
  if (likely.length === 1) return likely[0];
  const content = role === "size" ? "sizes" : "hits (1 or 0, yes or no, hit or miss)";
  const problem =
    likely.length > 0
      ? `Any of ${names(likely)} may hold the ${content}`
      : `None of ${names(columns)} seems to hold ${content}`;
  throw new InputError("bad-column", `${problem}. Name the column with --${role}-column.`);
}
