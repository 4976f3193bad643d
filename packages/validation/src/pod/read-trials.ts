import { InputError, few } from "@bedtwin/scene";
import { hitIn, isSize, sizeReader, summaryRows } from "./cells.ts";
import { type ColumnChoice, findColumns, isDataRow } from "./columns.ts";
import type { Trial } from "./evidence.ts";
import { type Sheet, readSheets } from "./sheets.ts";

export interface TrialTableOptions extends ColumnChoice {
  /** The name of a workbook's sheet, which is needed if several hold trials. */
  sheet?: string;
}

export interface TrialTable {
  trials: Trial[];
  /** The headings of the columns that were read. */
  columns: { size: string; hit: string };
  notes: string[];
}

const MAX_TRIALS = 50_000;

/** Reads sizes and hits from a CSV or xlsx file. A row that has only one of the two is an error, never left out. */
export async function readTrials(path: string, options: TrialTableOptions = {}): Promise<TrialTable> {
  const { rows } = chooseSheet(path, await readSheets(path), options.sheet);
  const { size, hit, firstRow } = findColumns(rows, options);
  const readSize = sizeReader(rows.slice(firstRow).map((row) => row[size.at] ?? ""));
  const summaries = summaryRows(rows);
  const trials: Trial[] = [];
  const skipped: number[] = [];
  let firstUnit: string | undefined;
  for (let at = firstRow; at < rows.length; at++) {
    const [sizeCell, hitCell] = [size, hit].map((column) => rows[at][column.at] ?? "");
    const bad = (problem: string): InputError =>
      new InputError("bad-row", `${path}, row ${at + 1}: ${problem}.`);
    const found = hitIn(hitCell);
    const repeatsHeadings = sizeCell === size.name && hitCell === hit.name;
    if (repeatsHeadings || summaries.has(rows[at]) || (found === undefined && !isSize(sizeCell))) {
      if (rows[at].some(Boolean)) skipped.push(at + 1);
      continue;
    }
    if (found === undefined)
      throw bad(`${shown(hitCell)} is not a hit or a miss. Write 1 or 0, or delete the row`);
    const { size: value, unit } = readSize(sizeCell);
    if (!isSize(sizeCell) || value < 0)
      throw bad(`${shown(sizeCell)} is not a size. Correct it, or delete the row`);
    if (!Number.isFinite(value))
      throw bad(
        `${shown(sizeCell)} can be read in more than one way. Write sizes with a decimal point and no other mark`,
      );
    if (unit !== (firstUnit ??= unit))
      throw bad(`${shown(sizeCell)} is not in the unit of the rows above. Use one unit`);
    trials.push({ size: value, hit: found });
  }
  if (trials.length > MAX_TRIALS)
    throw new InputError(
      "too-large",
      `${path} has ${trials.length} flaws, and the limit is ${MAX_TRIALS}. Fit a sample.`,
    );
  const notes = skipped.length > 0 ? [`Rows that are not flaws were skipped: ${few(skipped, 8)}.`] : [];
  return { trials, columns: { size: size.name, hit: hit.name }, notes };
}

/** Of the ways to split a text file, the right one gives the most rows of data. */
function chooseSheet(path: string, sheets: Sheet[], wanted?: string): Sheet {
  const filled = sheets
    .map((sheet) => ({ ...sheet, dataRows: sheet.rows.filter(isDataRow).length }))
    .filter(({ dataRows }) => dataRows > 0);
  if (filled.length === 0)
    throw new InputError(
      "no-trials",
      `${path} has no row with a size and a result. Give each flaw a row such as 0.25,1.`,
    );
  if (filled[0].name === undefined) return filled.toSorted((a, b) => b.dataRows - a.dataRows)[0];
  const named = filled.filter(
    ({ name }) => wanted === undefined || name?.toLowerCase() === wanted.toLowerCase(),
  );
  if (named.length === 1) return named[0];
  const names = few(
    filled.map(({ name }) => shown(name!)),
    8,
  );
  throw new InputError(
    "bad-sheet",
    `${path} has sizes and results in ${names}. Name one of these with --sheet.`,
  );
}

function shown(cell: string): string {
  return cell === "" ? "an empty cell" : JSON.stringify(cell.slice(0, 40));
}
