/** EOS names start with a job number. One number after it is a height in µm; the first of several is the layer. */
const EOS_HEIGHT = /^SI\d+_(\d+)$/i;
const EOS_COUNTER = /^SI\d+_(\d{1,6})_/i;
/** A name whose only number has a unit, or is a decimal: after a z, or alone and with two places or more. */
const MEASURED_HEIGHT =
  /^\D*(\d+(?:[.,]\d+)?)[ _]?(mm|[uµμ]m)$|^(?:(?:\D*[^a-z\d])?z[-_= ]?|(?=.*\d\d$))(\d{1,4}[.,]\d+)$/i;
/** Millimetres and the micrometres beyond them, as in `1mm_50um`. */
const SPLIT_HEIGHT = /^\D*(\d+) ?mm[ _-]?(\d{1,3}) ?[uµμ]m$/i;
/** What Windows, macOS and browsers add to the name of a second copy. */
const COPY = /^Copy of |(?: - (?:Copy|Kopie|Copie)| copy(?: \d+)?)?(?: ?\(\d+\))?$/gi;
const LABELLED = /(?:layer|slice|schicht)[\s_#-]*(\d{1,7})(?!\d)/i;

/** A date, and any time after it. */
const TIMESTAMP =
  /(?<!\d)(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d(?:[-T_ ]?[0-2]\d[-_.:h]?[0-5]\d[-_.:m]?[0-5]\d(?:\.\d+|\d{3})?)?(?!\d)/g;

/** Most usual first. */
const LAYER_THICKNESSES_UM = [30, 40, 20, 50, 60, 25, 80, 100];
const [THINNEST_LAYER_UM, THICKEST_LAYER_UM] = [10, 200];

/** The number that stands for the layer in each name of one folder, or undefined where there is none. */
export function layerNumbers(names: readonly string[]): (number | undefined)[] {
  const known = new Set(names);
  const stems = names.map((name) => {
    const original = name.replaceAll(COPY, "");
    return known.has(original) && /\d/.test(original) ? original : name;
  });
  const stepUm = layerStepUm(stems.flatMap((stem) => heightUmOf(stem) ?? []));
  const counters = countersOf(stems);
  return stems.map((stem, index) => {
    const heightUm = heightUmOf(stem);
    if (heightUm !== undefined) return heightUm / stepUm;
    const named = EOS_COUNTER.exec(stem) ?? LABELLED.exec(stem);
    return named ? Number(named[1]) : counters[index];
  });
}

/** The height that a name gives, if it gives one. */
export function heightUmOf(stem: string): number | undefined {
  const eos = EOS_HEIGHT.exec(stem);
  if (eos) return Number(eos[1]);
  const split = SPLIT_HEIGHT.exec(stem);
  if (split) {
    // Machines cut 13.65 down to 13 mm and 649 µm.
    const heightUm = 1000 * Number(split[1]) + Number(split[2]);
    return heightUm % 5 === 4 ? heightUm + 1 : heightUm;
  }
  const [, withUnit, unit = "mm", bare] = MEASURED_HEIGHT.exec(stem) ?? [];
  const height = (withUnit ?? bare)?.replace(",", ".");
  return height === undefined ? undefined : Math.round(Number(height) * (/^mm/i.test(unit) ? 1000 : 1));
}

/** Whether a name says outright which of its numbers is the layer. */
export function namesItsLayer(stem: string): boolean {
  return LABELLED.test(stem);
}

/** The last date in a name, with any time after it, in ISO 8601 and with no zone. */
export function timeIn(stem: string): string | undefined {
  const digits = stem.match(TIMESTAMP)?.at(-1)?.replaceAll(/\D/g, "");
  const [, year, month, day, hour, minute, second, fraction] =
    /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(\d{1,3})?)?/.exec(digits ?? "") ?? [];
  const time = hour ? `T${hour}:${minute}:${second}${fraction ? `.${fraction.padEnd(3, "0")}` : ""}` : "";
  return year && `${year}-${month}-${day}${time}`;
}

/** What the names of one series share. Once a name has said which number is its layer, the rest may be anything. */
export function seriesOf(stem: string): string {
  if (heightUmOf(stem) !== undefined) return stem.replaceAll(/\d[\d.,]*/g, "0").toLowerCase();
  const named = EOS_COUNTER.exec(stem) ?? LABELLED.exec(stem);
  const start = named ? stem.slice(0, named.index + named[0].length) : stem.replaceAll(COPY, "") || stem;
  return start.replaceAll(TIMESTAMP, "0").replaceAll(/\d+/g, "0").replaceAll(/[-_ ]/g, "").toLowerCase();
}

/** The layers' thickness, if there are several heights and their common step can be one. */
export function layerThicknessUm(heights: readonly number[]): number | undefined {
  const step = commonDivisor(heights);
  return new Set(heights).size > 1 && step >= THINNEST_LAYER_UM && step <= THICKEST_LAYER_UM
    ? step
    : undefined;
}

/** What heights are divided by to number them. Those far apart keep their distance, in layers of a usual thickness. */
export function layerStepUm(heights: readonly number[]): number {
  const step = commonDivisor(heights);
  if (step > 0 && step <= THICKEST_LAYER_UM) return step;
  return LAYER_THICKNESSES_UM.find((thickness) => step % thickness === 0) ?? 1;
}

/** The greatest whole number that divides them all; 0 for none. */
export function commonDivisor(numbers: readonly number[]): number {
  const gcd = (a: number, b: number): number => (b > 0 ? gcd(b, a % b) : a);
  return numbers.reduce(gcd, 0);
}

/** Among names of one pattern, the counter is the number that varies most; of equals, the longest, then the last. */
function countersOf(stems: readonly string[]): (number | undefined)[] {
  const series = new Map<string, { index: number; numbers: string[] }[]>();
  for (const [index, stem] of stems.entries()) {
    // Numbers of eight digits and more are jobs or clock readings.
    const bare = stem.replaceAll(TIMESTAMP, "").replaceAll(/0*[1-9]\d{7,}/g, "");
    const pattern = bare.toLowerCase().replaceAll(/\d+/g, "0");
    if (!series.has(pattern)) series.set(pattern, []);
    series.get(pattern)!.push({ index, numbers: bare.match(/\d+/g) ?? [] });
  }
  const counters: (number | undefined)[] = [];
  for (const names of series.values()) {
    const [counter] = names[0].numbers
      .map(({ length }, field) => ({
        field,
        length,
        values: new Set(names.map(({ numbers }) => numbers[field])).size,
      }))
      .sort((a, b) => b.values - a.values || b.length - a.length || b.field - a.field);
    for (const { index, numbers } of names) counters[index] = counter && Number(numbers[counter.field]);
  }
  return counters;
}
