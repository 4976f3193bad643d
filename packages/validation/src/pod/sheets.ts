import { readFile, stat } from "node:fs/promises";
import { decodeText, InputError, toHalfWidth } from "@bedtwin/scene";
import { strFromU8, type UnzipFileInfo, unzipSync } from "fflate";

/** Cells as text, by row and column. Empty rows are kept, so that rows have the numbers that their author sees. */
export interface Sheet {
  /** In a workbook. */
  name?: string;
  rows: string[][];
}

const MAX_MEGABYTES = 4;
const MAX_UNPACKED_MEGABYTES = 64;
const MAX_LINES = 100_000;
const MAX_CELLS = 10_000_000;
/** Spaces come last, and stand for columns that were lined up by hand. */
const SEPARATORS = ["\t", ";", ",", "|", " "];

/** The sheets of an xlsx workbook, or a text file split at each of the separators that it might use. */
export async function readSheets(path: string): Promise<Sheet[]> {
  const bytes = await readBytes(path);
  if (bytes.toString("latin1", 0, 2) === "PK") return readWorkbook(path, bytes);
  const lines = toHalfWidth(decodeText(bytes)).split(/\r\n?|\n/);
  // A spreadsheet may save a million empty rows below the last.
  lines.length = lines.findLastIndex((line) => /[^\s,;|]/.test(line)) + 1;
  const text = lines.join("\n");
  if (text.includes("\0")) throw notATable(path);
  if (lines.length > MAX_LINES) throw tooLarge(path, `${MAX_LINES} lines`);

  const { parse } = await import("csv-parse/sync");
  const lenient = { relax_column_count: true, relax_quotes: true };
  return SEPARATORS.filter((separator) => text.includes(separator)).flatMap((delimiter) => {
    try {
      const rows = parse(text, { ...lenient, delimiter }).map((row) => row.map((cell) => cell.trim()));
      return { rows: delimiter === " " ? rows.map((row) => row.filter(Boolean)) : rows };
    } catch {
      // A quote that this separator leaves open.
      return [];
    }
  });
}

async function readBytes(path: string): Promise<Buffer> {
  const unreadable = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError("unreadable-file", `Cannot read ${path} (${code}). Name a CSV or xlsx file.`);
  };
  if ((await stat(path).catch(unreadable)).size > MAX_MEGABYTES * 2 ** 20)
    throw tooLarge(path, `${MAX_MEGABYTES} MiB`);
  return readFile(path).catch(unreadable);
}

async function readWorkbook(path: string, bytes: Buffer): Promise<Sheet[]> {
  const cells = unpack(path, bytes).reduce((sum, xml) => sum + cellsSpanned(xml), 0);
  if (cells > MAX_CELLS) throw tooLarge(path, `${MAX_CELLS / 1e6} million cells, empty ones included`);
  const { default: readExcelFile } = await import("read-excel-file/node");
  const sheets = await readExcelFile(bytes).catch((cause) => Promise.reject(notATable(path, cause)));
  return sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellText)) }));
}

function unpack(path: string, zip: Buffer): string[] {
  let bytes = 0;
  const filter = ({ originalSize }: UnzipFileInfo): boolean => {
    if ((bytes += originalSize) <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return true;
    throw tooLarge(path, `${MAX_UNPACKED_MEGABYTES} MiB unpacked`);
  };
  try {
    return Object.values(unzipSync(zip, { filter })).map((part) => strFromU8(part));
  } catch (cause) {
    throw cause instanceof InputError ? cause : notATable(path, cause);
  }
}

/** The reader fills in every cell up to the farthest, so one stray key press in a corner would take gigabytes. */
function cellsSpanned(xml: string): number {
  let [columns, rows] = [1, 0];
  for (const [, letters, row] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)/g)) {
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => 26 * sum + Number.parseInt(letter, 36) - 9, 0),
    );
    rows = Math.max(rows, Number(row));
  }
  return columns * rows;
}

function cellText(cell: unknown): string {
  // A true number is written so that it cannot be taken for one with a thousands separator.
  return typeof cell === "number" && !Number.isInteger(cell)
    ? cell.toExponential()
    : toHalfWidth(String(cell ?? "")).trim();
}

function tooLarge(path: string, limit: string): InputError {
  return new InputError("too-large", `${path} is over the limit of ${limit}. Keep only the sizes and hits.`);
}

function notATable(path: string, cause?: unknown): InputError {
  return new InputError(
    "not-a-table",
    `${path} is neither text nor an xlsx workbook. Save it as CSV in UTF-8.`,
    { cause },
  );
}
