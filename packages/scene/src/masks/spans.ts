/**
 * A labelled mask as runs of pixels, four numbers a run: row, first column, the column after the last, and a
 * value other than 0. Runs are sorted by row and column, and do not overlap. Most of a bed is powder, so this
 * is far smaller and quicker than an image.
 */
export type Spans = Uint16Array;

/** The mask that has no pixel. */
export const NOTHING: Spans = new Uint16Array();

/** Part ids run from 1 to this. */
export const MAX_PART_ID = 0x7fff;

/** In a layer's spans, the value of a support is its part's id plus this bit. */
export const SUPPORT = 0x8000;

export type Run = Pick<SpanReader, "row" | "start" | "end" | "value">;

type Pixels = Uint8Array | Uint16Array;

/** Allocating an array takes longer than combining two small masks, so a few are handed from writer to writer. */
const spareRuns: Uint16Array<ArrayBuffer>[] = [];
const MOST_SPARE = 8;
const NO_RUNS = new Uint16Array();

/** Collects runs in order, joining those that touch and have one value. */
export class SpanWriter {
  #runs = spareRuns.pop() ?? NO_RUNS;
  #length = 0;

  add(row: number, start: number, end: number, value: number): void {
    if (end <= start) return;
    const at = this.#length;
    let runs = this.#runs;
    if (at > 0 && runs[at - 2] === start && runs[at - 4] === row && runs[at - 1] === value) {
      runs[at - 2] = end;
      return;
    }
    if (at === runs.length) {
      runs = new Uint16Array(2 * at || 256);
      runs.set(this.#runs);
      this.#runs = runs;
    }
    runs[at] = row;
    runs[at + 1] = start;
    runs[at + 2] = end;
    runs[at + 3] = value;
    this.#length = at + 4;
  }

  /** Leaves the writer empty. */
  finish(): Spans {
    const spans = this.#runs.slice(0, this.#length);
    if (spareRuns.length < MOST_SPARE) spareRuns.push(this.#runs);
    this.#runs = NO_RUNS;
    this.#length = 0;
    return spans;
  }
}

/**
 * Reads a mask run by run: `for (const run = new SpanReader(mask); run.next(); )`. It is as quick as indexing the
 * array, which neither an iterator nor a callback is. Only this folder knows how runs are laid out.
 */
export class SpanReader {
  row = 0;
  /** The first column. */
  start = 0;
  /** The column after the last. */
  end = 0;
  value = 0;
  readonly #spans: Spans;
  #at: number;

  /** Begins at the first run in or below `fromRow`. */
  constructor(spans: Spans, fromRow = 0) {
    this.#spans = spans;
    this.#at = fromRow > 0 ? firstRunFrom(spans, fromRow) : 0;
  }

  /** Moves to the next run. False once there is none. */
  next(): boolean {
    const spans = this.#spans;
    const at = this.#at;
    if (at >= spans.length) return false;
    this.row = spans[at];
    this.start = spans[at + 1];
    this.end = spans[at + 2];
    this.value = spans[at + 3];
    this.#at = at + 4;
    return true;
  }
}

export function countRuns(spans: Spans): number {
  return spans.length / 4;
}

/** One run by its number. As with `Array.at`, -1 is the last. */
export function runAt(spans: Spans, index: number): Run {
  const at = 4 * index + (index < 0 ? spans.length : 0);
  return { row: spans[at], start: spans[at + 1], end: spans[at + 2], value: spans[at + 3] };
}

/** The index of a mask's first pixel, in an image of this width. */
export function firstPixel(spans: Spans, width: number): number {
  return spans[0] * width + spans[1];
}

/** The runs from number `first` up to `end`, without copying them. */
export function sliceRuns(spans: Spans, first: number, end: number): Spans {
  return spans.subarray(4 * first, 4 * end);
}

/** Each value that a mask has, in order of first appearance. */
export function valuesIn(spans: Spans): Set<number> {
  const values = new Set<number>();
  for (let at = 3; at < spans.length; at += 4) values.add(spans[at]);
  return values;
}

/** The non-zero pixels of an image. */
export function toSpans(pixels: Pixels, width: number): Spans {
  const writer = new SpanWriter();
  for (let row = 0, first = 0; first < pixels.length; row++, first += width) {
    for (let column = 0; column < width; column++) {
      const value = pixels[first + column];
      if (value === 0) continue;
      const start = column;
      while (column + 1 < width && pixels[first + column + 1] === value) column++;
      writer.add(row, start, column + 1, value);
    }
  }
  return writer.finish();
}

/** Writes each run into an image, with its own value or the given one. */
export function paintSpans<T extends Pixels | Float32Array>(
  spans: Spans,
  pixels: T,
  width: number,
  value?: number,
): T {
  for (let at = 0; at < spans.length; at += 4) {
    const first = spans[at] * width + spans[at + 1];
    const length = spans[at + 2] - spans[at + 1];
    const own = value ?? spans[at + 3];
    // A height map's runs are a pixel or two long, and a call to `fill` costs as much as a dozen pixels.
    if (length > 12) pixels.fill(own, first, first + length);
    else for (let pixel = first; pixel < first + length; pixel++) pixels[pixel] = own;
  }
  return pixels;
}

/** Gives each run a new value; 0 drops it. */
export function mapSpans(spans: Spans, map: (value: number) => number): Spans {
  const writer = new SpanWriter();
  for (let at = 0; at < spans.length; at += 4) {
    const value = map(spans[at + 3]);
    if (value !== 0) writer.add(spans[at], spans[at + 1], spans[at + 2], value);
  }
  return writer.finish();
}

/** Separates a mask by value. */
export function splitSpans(spans: Spans): Map<number, Spans> {
  const writers = new Map<number, SpanWriter>();
  for (let at = 0; at < spans.length; at += 4) {
    const value = spans[at + 3];
    if (!writers.has(value)) writers.set(value, new SpanWriter());
    writers.get(value)!.add(spans[at], spans[at + 1], spans[at + 2], value);
  }
  return new Map([...writers].map(([value, writer]) => [value, writer.finish()]));
}

export function countPixels(spans: Spans): number {
  let pixels = 0;
  for (let at = 0; at < spans.length; at += 4) pixels += spans[at + 2] - spans[at + 1];
  return pixels;
}

/** Where the first run in or below this row starts. */
export function firstRunFrom(mask: Spans, row: number): number {
  let low = 0;
  for (let high = mask.length / 4; low < high;) {
    const middle = (low + high) >> 1;
    if (mask[4 * middle] < row) low = middle + 1;
    else high = middle;
  }
  return 4 * low;
}

/** Whether a mask has this pixel. */
export function isOnMask(mask: Spans, column: number, row: number): boolean {
  let low = 0;
  for (let high = mask.length / 4; low < high;) {
    const middle = (low + high) >> 1;
    if (mask[4 * middle] < row || (mask[4 * middle] === row && mask[4 * middle + 2] <= column))
      low = middle + 1;
    else high = middle;
  }
  return mask[4 * low] === row && mask[4 * low + 1] <= column;
}
