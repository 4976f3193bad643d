import { type Box, type Grid, type Point, toMm } from "./grid.ts";

/**
 * A labelled mask as runs of pixels, four numbers a run: row, first column, the column after the last, and a
 * value other than 0. Runs are sorted by row and column, and do not overlap. Most of a bed is powder, so this
 * is far smaller and quicker than an image.
 */
export type Spans = Uint16Array;

/** Part ids run from 1 to this. */
export const MAX_PART_ID = 0x7fff;

/** In a layer's spans, the value of a support is its part's id plus this bit. */
export const SUPPORT = 0x8000;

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

/**
 * Combines two masks pixel by pixel, in time proportional to their runs. `combine` gets 0 where a mask has no
 * run, and returns 0 for none: `(a, b) => a || b` is the union, and `(a, b) => (b ? 0 : a)` the difference.
 */
export function combineSpans(a: Spans, b: Spans, combine: (a: number, b: number) => number): Spans {
  const writer = new SpanWriter();
  for (let i = 0, j = 0, position = FIRST_POSITION; i < a.length || j < b.length;) {
    const startA = i < a.length ? positionOf(a[i], a[i + 1]) : LAST_POSITION;
    const startB = j < b.length ? positionOf(b[j], b[j + 1]) : LAST_POSITION;
    position = Math.max(position, Math.min(startA, startB));
    const inA = startA <= position;
    const inB = startB <= position;
    const nextA = inA ? positionOf(a[i], a[i + 2]) : startA;
    const nextB = inB ? positionOf(b[j], b[j + 2]) : startB;
    const end = Math.min(nextA, nextB);
    const value = combine(inA ? a[i + 3] : 0, inB ? b[j + 3] : 0);
    if (value !== 0) writer.add(inA ? a[i] : b[j], position & 0xffff, end & 0xffff, value);
    if (inA && nextA === end) i += 4;
    if (inB && nextB === end) j += 4;
    position = end;
  }
  return writer.finish();
}

const FIRST_POSITION = -0x80000000;
const LAST_POSITION = 0x7fffffff;

/** Orders pixels along the rows, in a signed 32-bit number whose lower half is the column. */
function positionOf(row: number, column: number): number {
  return ((row - 0x8000) << 16) | column;
}

/** The pixels of `mask` that `other` does not cover, with their values. */
export function subtractSpans(mask: Spans, other: Spans): Spans {
  if (mask.length === 0 || other.length === 0) return mask;
  return combineSpans(mask, other, (a, b) => (b ? 0 : a));
}

/** The union of many masks; where they overlap, the earlier one's value stands. */
export function uniteSpans(masks: readonly Spans[]): Spans {
  if (masks.length <= 1) return masks[0] ?? new Uint16Array();
  const half = masks.length >> 1;
  return combineSpans(uniteSpans(masks.slice(0, half)), uniteSpans(masks.slice(half)), (a, b) => a || b);
}

/** Moves a mask by whole pixels, dropping what leaves the grid. */
export function shiftSpans(spans: Spans, grid: Grid, columns: number, rows: number): Spans {
  const writer = new SpanWriter();
  for (let at = 0; at < spans.length; at += 4) {
    const row = spans[at] + rows;
    if (row < 0 || row >= grid.height) continue;
    const start = Math.max(0, spans[at + 1] + columns);
    writer.add(row, start, Math.min(grid.width, spans[at + 2] + columns), spans[at + 3]);
  }
  return writer.finish();
}

export function countPixels(spans: Spans): number {
  let pixels = 0;
  for (let at = 0; at < spans.length; at += 4) pixels += spans[at + 2] - spans[at + 1];
  return pixels;
}

export interface Region {
  areaMm2: number;
  centroid: Point;
  box: Box;
}

/** The size and place of a mask that is not empty. */
export function measureSpans(spans: Spans, grid: Grid): Region {
  let pixels = 0;
  let columns = 0;
  let rows = 0;
  let left = Infinity;
  let right = 0;
  for (let at = 0; at < spans.length; at += 4) {
    const length = spans[at + 2] - spans[at + 1];
    pixels += length;
    columns += (length * (spans[at + 1] + spans[at + 2])) / 2;
    rows += length * (spans[at] + 0.5);
    left = Math.min(left, spans[at + 1]);
    right = Math.max(right, spans[at + 2]);
  }
  return {
    areaMm2: pixels * grid.mmPerPx ** 2,
    centroid: toMm(grid, columns / pixels, rows / pixels),
    box: [toMm(grid, left, spans[spans.length - 4] + 1), toMm(grid, right, spans[0])],
  };
}

/** How far across a region is: a streak's width, a lump's diameter. */
export function sizeAcross({ areaMm2, box: [min, max] }: Region): number {
  return Math.min(max[0] - min[0], max[1] - min[1], 2 * Math.sqrt(areaMm2 / Math.PI));
}

/** The connected regions of a mask, whatever their values. Pixels that meet at a corner are connected. */
export function connectedRegions(spans: Spans): Spans[] {
  const parents = Int32Array.from({ length: spans.length / 4 }, (_, run) => run);
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (let at = 0, above = 0; at < spans.length; at += 4) {
    const [row, start, end] = [spans[at], spans[at + 1], spans[at + 2]];
    if (at > 0 && spans[at - 4] === row && spans[at - 2] === start) parents[at / 4] = rootOf(at / 4 - 1);
    while (spans[above] < row - 1 || (spans[above] === row - 1 && spans[above + 2] < start)) above += 4;
    for (let other = above; spans[other] === row - 1 && spans[other + 1] <= end; other += 4) {
      parents[rootOf(at / 4)] = rootOf(other / 4);
    }
  }
  const writers = new Map<number, SpanWriter>();
  for (let at = 0; at < spans.length; at += 4) {
    const root = rootOf(at / 4);
    if (!writers.has(root)) writers.set(root, new SpanWriter());
    writers.get(root)!.add(spans[at], spans[at + 1], spans[at + 2], spans[at + 3]);
  }
  return [...writers.values()].map((writer) => writer.finish());
}

/** Grows a mask by a square of the given radius in pixels. Every run of the result has the value 1. */
export function dilateSpans(spans: Spans, grid: Grid, radius: number): Spans {
  const writer = new SpanWriter();
  for (let at = 0, row = -1, covered = 0; at < spans.length; at += 4) {
    if (spans[at] !== row) [row, covered] = [spans[at], 0];
    const end = Math.min(grid.width, spans[at + 2] + radius);
    writer.add(row, Math.max(covered, spans[at + 1] - radius), end, 1);
    covered = end;
  }
  let grown = writer.finish();
  for (let reach = 0; reach < radius;) {
    const step = Math.min(radius - reach, reach + 1);
    grown = uniteSpans([grown, shiftSpans(grown, grid, 0, -step), shiftSpans(grown, grid, 0, step)]);
    reach += step;
  }
  return grown;
}
