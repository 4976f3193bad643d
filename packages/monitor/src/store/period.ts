import { InputError } from "@bedtwin/scene";

/** From one instant up to, and not including, another. */
export interface Period {
  fromMs: number;
  toMs: number;
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const UNIT_MS: Record<string, number> = { h: 3_600_000, d: 86_400_000, w: 604_800_000 };

const DATES = [
  /(?<year>\d{4})(?:[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?)?/,
  /(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)/,
  // With slashes, nobody can tell whether the day or the month comes first.
  /(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /(?:(?<day>\d\d?)\.?[- ])?(?<month>[a-z]{3,})[- ](?<year>\d{4})/,
  /(?<month>[a-z]{3,}) (?<day>\d\d?),? (?<year>\d{4})/,
];
const TIME =
  /(?:[t ](?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)? ?(?<zone>z|[+-][01]\d:?[0-5]\d)?)?/;

/** The year, month, day, minute or second that a user names, in local time unless a zone is given. */
export function periodOf(typed: string, now = new Date()): Period {
  const text = typed.trim().toLowerCase();
  const daysAgo = ["today", "yesterday"].indexOf(text);
  if (daysAgo >= 0) return spanOf([now.getFullYear(), now.getMonth(), now.getDate() - daysAgo]);
  const ago = /^(\d{1,4}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/.exec(text);
  if (ago) {
    const fromMs = now.getTime() - Number(ago[1]) * UNIT_MS[ago[2][0]];
    return { fromMs, toMs: fromMs + UNIT_MS[ago[2][0]] };
  }

  const found = DATES.map((date) => new RegExp(`^${date.source}${TIME.source}$`).exec(text)).find(Boolean);
  const { year, month, day, hour, minute, second, zone } = found?.groups ?? {};
  const monthIndex =
    month && (/\d/.test(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month)));
  const fields = [year, monthIndex, day, hour, minute, second]
    .filter((field) => field !== undefined)
    .map(Number);
  if (found && (day || !hour) && exists(fields)) return spanOf(fields, zone);
  throw new InputError(
    "bad-date",
    `${JSON.stringify(typed)} is not a clear date. Write it as 2026-03-14, 2026-03, "2026-03-14 16:30", today or 7d.`,
  );
}

/** Dates roll over, so 30 February comes back as another day. */
function exists(fields: number[]): boolean {
  const [year, month, day = 1, ...time] = fields;
  const date = new Date(Date.UTC(year, month ?? 0, day, ...time));
  const back = date.toISOString().split(/\D/).map(Number);
  return fields.every((field, at) => field === back[at] - (at === 1 ? 1 : 0));
}

/** As long as one of the last field's units. */
function spanOf(fields: number[], zone?: string): Period {
  const instant = ([year, month = 0, day = 1, ...time]: number[]): number => {
    if (zone === undefined) return new Date(year, month, day, ...time).getTime();
    const zoneMs = Date.parse(`1970-01-01T00:00${zone.toUpperCase()}`);
    return Date.UTC(year, month, day, ...time) + zoneMs;
  };
  return { fromMs: instant(fields), toMs: instant(fields.with(-1, fields.at(-1)! + 1)) };
}
