import { readFile, stat } from "node:fs/promises";
import { InputError } from "@bedtwin/scene";

/** Cells as text, by row and column. Empty rows are kept, so that rows have the numbers that their author sees. */
export interface Sheet {
  /** In a workbook. */
  name?: string;
  rows: string[][];
}

const MAX_MEGABYTES = 4;
/** Spaces come last, and stand for columns that were lined up by hand. */
const SEPARATORS = ["\t", ";", ",", "|", " "];

/** The sheets of an xlsx workbook, or a text file split at each of the separators that it might use. */
export async function readSheets(path: string): Promise<Sheet[]> {
  const bytes = await readBytes(path);
  const magic = bytes.toString("hex", 0, 2);
  if (magic === "504b") return readWorkbook(path, bytes);
  const text = new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[magic] ?? "utf-8").decode(bytes);
  if (text.includes("\0")) throw notATable(path);

  const { parse } = await import("csv-parse/sync");
  const lenient = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };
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
    throw new InputError(
      "too-large",
      `${path} is over the limit of ${MAX_MEGABYTES} MiB. Keep only the sizes and hits.`,
    );
  return readFile(path).catch(unreadable);
}

async function readWorkbook(path: string, bytes: Buffer): Promise<Sheet[]> {
  const { default: readExcelFile } = await import("read-excel-file/node");
  const sheets = await readExcelFile(bytes).catch((cause) => Promise.reject(notATable(path, cause)));
  return sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellText)) }));
}

function cellText(cell: unknown): string {
  // A true number is written so that it cannot be taken for one with a thousands separator.
  return typeof cell === "number" && !Number.isInteger(cell)
    ? cell.toExponential()
    : String(cell ?? "").trim();
}

function notATable(path: string, cause?: unknown): InputError {
  return new InputError(
    "not-a-table",
    `${path} is neither text nor an xlsx workbook. Save it as CSV in UTF-8.`,
    { cause },
  );
}
