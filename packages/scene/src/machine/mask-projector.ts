import { paintSpans, type Spans, SpanWriter } from "../spans.ts";
import type { Projection } from "./calibration.ts";
import type { Size } from "./resampler.ts";

/** Positions in two views of one thing. Pixel centres lie at halves. */
export interface Correspondence {
  toSource: Projection;
  toTarget: Projection;
  /** The source repeats its outermost pixels this far beyond its edges. */
  marginPx: number;
}

/** Draws masks in another view. Each pixel takes the value under its centre, so ids stay ids. */
export class MaskProjector {
  readonly #source: Size;
  readonly #target: Size;
  readonly #toTarget: Projection;
  readonly #marginPx: number;
  /** For each pixel of the target, the source's pixel under it, or the index of a spare one that is always 0. */
  readonly #under: Int32Array;
  /** The first and last of those in each row. */
  readonly #reach: [first: number, last: number][] = [];
  readonly #painted: Uint16Array;

  constructor(source: Size, target: Size, { toSource, toTarget, marginPx }: Correspondence) {
    const spare = source.width * source.height;
    this.#source = source;
    this.#target = target;
    this.#toTarget = toTarget;
    this.#marginPx = marginPx;
    this.#painted = new Uint16Array(spare + 1);
    this.#under = new Int32Array(target.width * target.height).fill(spare);
    const place = new Float64Array(2);
    for (let row = 0, at = 0; row < target.height; row++) {
      let [first, last] = [spare, -1];
      for (let column = 0; column < target.width; column++, at++) {
        toSource(column + 0.5, row + 0.5, place);
        const index = indexIn(source, place, marginPx);
        if (index < 0) continue;
        this.#under[at] = index;
        first = Math.min(first, index);
        last = Math.max(last, index);
      }
      this.#reach.push([first, last]);
    }
  }

  project(spans: Spans): Spans {
    if (spans.length === 0) return spans;
    const { width, height } = this.#target;
    const under = this.#under;
    const painted = paintSpans(spans, this.#painted, this.#source.width);
    const [first, end] = [spans[0], spans.at(-4)! + 1].map((row) => row * this.#source.width);
    const lines = this.#thinLines(spans);
    const values = new Uint16Array(width);
    const writer = new SpanWriter();
    for (let row = 0; row < height; row++) {
      if (!lines.has(row) && (this.#reach[row][0] >= end || this.#reach[row][1] < first)) continue;
      for (let column = 0, at = row * width; column < width; column++) values[column] = painted[under[at++]];
      for (const [column, value] of lines.get(row) ?? []) values[column] ||= value;
      for (let column = 0; column < width; column++) {
        if (values[column] !== 0) writer.add(row, column, column + 1, values[column]);
      }
    }
    painted.fill(0, first, end);
    return writer.finish();
  }

  /** Where the lines that are one pixel wide land, by row. In a coarser view they could fall between centres. */
  #thinLines(spans: Spans): Map<number, [column: number, value: number][]> {
    const painted = this.#painted;
    const { width, height } = this.#source;
    const margin = Math.floor(this.#marginPx);
    const lines = new Map<number, [number, number][]>();
    const place = new Float64Array(2);
    const land = (column: number, row: number, value: number): void => {
      this.#toTarget(column + 0.5, row + 0.5, place);
      if (indexIn(this.#target, place, 0) < 0) return;
      const landing = Math.floor(place[1]);
      if (!lines.has(landing)) lines.set(landing, []);
      lines.get(landing)!.push([Math.floor(place[0]), value]);
    };
    for (let run = 0; run < spans.length; run += 4) {
      const [row, start, end, value] = spans.subarray(run, run + 4);
      for (let column = start, at = row * width + start; column < end; column++, at++) {
        if (end - start > 1 && (painted[at - width] === value || painted[at + width] === value)) continue;
        land(column, row, value);
        const across = +(column === width - 1) - +(column === 0);
        const down = +(row === height - 1) - +(row === 0);
        for (let step = 1; step <= margin && (across || down); step++) {
          land(column + step * across, row + step * down, value);
        }
      }
    }
    return lines;
  }
}

/** The pixel nearest a position, or -1 if that is further than `marginPx` beyond an edge. */
function indexIn({ width, height }: Size, place: Float64Array, marginPx: number): number {
  const x = place[0];
  const y = place[1];
  if (!(Math.max(-x, x - width, -y, y - height) < marginPx)) return -1;
  const row = Math.max(0, Math.min(height - 1, Math.floor(y)));
  return row * width + Math.max(0, Math.min(width - 1, Math.floor(x)));
}
