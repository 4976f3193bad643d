// What a cell may say, as people type it and spreadsheets save it.

const HITS = /^(1([.,]0+)?|hit|h|yes|y|true|t|found|detected|ja|wahr|oui|vrai)$/i;
const MISSES =
  /^(0([.,]0+)?|miss|missed|m|no|n|false|f|not found|not detected|undetected|nein|falsch|non|faux)$/i;
const SIZE =
  /^([+-]?[.,]?\d[\d.,'’\s]*?(?:e[+-]?\d+)?)\s*((?:mm|cm|m|[uµμ\uFFFD]m|in|mils?|px|")(?:[²2]|\^2)?)?$/i;
/** `1,250` is either a little over one, or over a thousand. */
const GROUPED = /^[1-9]\d{0,2}[.,]\d{3}$/;
const LONGEST_SIZE = 40;
const SUMMARY =
  /^((grand |sub)?total|sum(me)?|count|mean|average|median|min(imum)?|max(imum)?|gesamt|mittelwert)\s?:?$/i;

export function hitIn(cell = ""): boolean | undefined {
  return HITS.test(cell) ? true : MISSES.test(cell) ? false : undefined;
}

/**
 * The rows that open with a word such as Total, since the largest size and result would pass for a flaw.
 * A word that opens several is a name, as Max may be.
 */
export function summaryRows(rows: readonly string[][]): Set<string[]> {
  const byWord = new Map<string, string[] | undefined>();
  for (const row of rows) {
    const word = row.find(Boolean) ?? "";
    if (SUMMARY.test(word)) byWord.set(word, byWord.has(word) ? undefined : row);
  }
  return new Set([...byWord.values()].filter((row) => row !== undefined));
}

export function isSize(cell = ""): boolean {
  return cell.length <= LONGEST_SIZE && SIZE.test(cell);
}

/** Reads the sizes of one column, whose other cells may show what a comma means. A cell that stays unclear gives NaN. */
export function sizeReader(column: readonly string[]): (cell: string) => { size: number; unit: string } {
  const marks = new Set(column.map((cell) => decimalMark(split(cell).digits)));
  const decimalComma = marks.has(",") && !marks.has(".");
  const decimalPoint = marks.has(".") && !marks.has(",");
  return (cell) => {
    const { digits, unit } = split(cell);
    if (GROUPED.test(digits) && digits.includes(",") && decimalComma === decimalPoint)
      return { size: NaN, unit };
    const mark = decimalMark(digits) ?? (decimalComma ? "," : ".");
    const [whole, ...fraction] = digits.split(mark);
    const isWellGrouped = /^[^.,]*([.,]\d{3})*$/.test(whole);
    return {
      size: isWellGrouped ? Number([whole.replaceAll(/[.,]/g, ""), ...fraction].join(".")) : NaN,
      unit,
    };
  };
}

function split(cell: string): { digits: string; unit: string } {
  const [, digits = "", unit = ""] = isSize(cell) ? SIZE.exec(cell)! : [];
  return { digits: digits.replaceAll(/['’\s]/g, ""), unit: unit.toLowerCase() };
}

/** The mark that can only be a decimal one: the last, unless it might part thousands. */
function decimalMark(digits: string): string | undefined {
  const marks = digits.match(/[.,]/g) ?? [];
  return GROUPED.test(digits) || (marks.length > 1 && marks[0] === marks.at(-1)) ? undefined : marks.at(-1);
}
