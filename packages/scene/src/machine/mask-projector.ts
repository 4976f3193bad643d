import { paintSpans, type Spans, SpanWriter, uniteSpans } from "../spans.ts";
import type { Projection } from "./calibration.ts";
import { Resampler, type RunTiles, type Size } from "./resampler.ts";

/** Positions in two views of one thing. Pixel centres lie at halves. */
export interface Correspondence {
  toSource: Projection;
  toTarget: Projection;
  /** The source repeats its outermost pixels this far beyond its edges. */
  marginPx: number;
}

const TILE_PX = 8;
const RUN = Resampler.RUN;
const PLACE = new Float64Array(2);

/**
 * Draws masks in another view. Each pixel takes the value under its centre, so ids stay ids. Only those runs of the
 * target are read that lie over tiles of the source near the mask, so the work follows the mask's area.
 */
export class MaskProjector {
  readonly #source: Size;
  readonly #target: Size;
  readonly #views: Correspondence;
  readonly #runs: RunTiles;
  /** For each pixel of the target, the source's pixel under it, or the index of a spare one that is always 0. */
  readonly #under: Int32Array;
  /** 1 for each run whose pixels have been looked up. */
  readonly #known: Uint8Array;
  readonly #painted: Uint16Array;

  constructor(source: Size, target: Size, views: Correspondence) {
    this.#source = source;
    this.#target = target;
    this.#views = views;
    this.#runs = new Resampler(source, target, views.toSource).tilesOfRuns(TILE_PX, views.marginPx);
    this.#under = new Int32Array(target.width * target.height);
    this.#known = new Uint8Array(this.#runs.tiles.length);
    this.#painted = new Uint16Array(source.width * source.height + 1);
  }

  /** Lines that are one pixel wide stay whole. */
  project(spans: Spans): Spans {
    return this.#withPainted(spans, () => uniteSpans([this.#read(spans), this.#thinLines(spans)]));
  }

  /** For values that vary from pixel to pixel, and so have no lines to keep. */
  sample(spans: Spans): Spans {
    return this.#withPainted(spans, () => this.#read(spans));
  }

  #withPainted(spans: Spans, read: () => Spans): Spans {
    if (spans.length === 0) return spans;
    const { width } = this.#source;
    paintSpans(spans, this.#painted, width);
    const result = read();
    this.#painted.fill(0, spans[0] * width, (spans.at(-4)! + 1) * width);
    return result;
  }

  #read(spans: Spans): Spans {
    const { width, height } = this.#target;
    const { tiles } = this.#runs;
    const under = this.#under;
    const painted = this.#painted;
    const near = this.#tilesNear(spans);
    const writer = new SpanWriter();
    for (let row = 0, run = 0; row < height; row++) {
      const origin = row * width;
      for (let first = 0; first < width; first += RUN, run++) {
        // A run that misses the source has the tile -1.
        if (near[tiles[run] + 1] === 0) continue;
        const end = Math.min(width, first + RUN);
        if (this.#known[run] === 0) this.#lookUp(run, row, first, end);
        for (let column = first; column < end;) {
          const start = column;
          const value = painted[under[origin + column]];
          do column++;
          while (column < end && painted[under[origin + column]] === value);
          if (value !== 0) writer.add(row, start, column, value);
        }
      }
    }
    return writer.finish();
  }

  /** 1 for each tile, counted from 1, whose runs could read a pixel of the mask. */
  #tilesNear(spans: Spans): Uint8Array {
    const { width, height } = this.#source;
    const [reachX, reachY] = this.#runs.reachPx;
    const columns = Math.ceil(width / TILE_PX);
    const near = new Uint8Array(1 + columns * Math.ceil(height / TILE_PX));
    for (let at = 0; at < spans.length; at += 4) {
      const row = spans[at];
      const left = (Math.max(0, spans[at + 1] - reachX - 1) / TILE_PX) | 0;
      while (spans[at + 4] === row && spans[at + 5] - spans[at + 2] < TILE_PX) at += 4;
      const right = (Math.min(width - 1, spans[at + 2] + reachX) / TILE_PX) | 0;
      const bottom = (Math.min(height - 1, row + reachY + 1) / TILE_PX) | 0;
      for (let y = (Math.max(0, row - reachY - 1) / TILE_PX) | 0; y <= bottom; y++) {
        for (let x = left; x <= right; x++) near[1 + y * columns + x] = 1;
      }
    }
    return near;
  }

  #lookUp(run: number, row: number, first: number, end: number): void {
    const { toSource, marginPx } = this.#views;
    for (let column = first; column < end; column++) {
      toSource(column + 0.5, row + 0.5, PLACE);
      const index = indexIn(this.#source, PLACE, marginPx);
      this.#under[row * this.#target.width + column] = index < 0 ? this.#painted.length - 1 : index;
    }
    this.#known[run] = 1;
  }

  /** Where the lines that are one pixel wide land. In a coarser view they could fall between centres. */
  #thinLines(spans: Spans): Spans {
    const painted = this.#painted;
    const { width, height } = this.#source;
    const margin = Math.floor(this.#views.marginPx);
    const landed = new Map<number, number>();
    const land = (column: number, row: number, value: number): void => {
      this.#views.toTarget(column + 0.5, row + 0.5, PLACE);
      const index = indexIn(this.#target, PLACE, 0);
      if (index >= 0 && !landed.has(index)) landed.set(index, value);
    };
    for (let run = 0; run < spans.length; run += 4) {
      const row = spans[run];
      const start = spans[run + 1];
      const end = spans[run + 2];
      const value = spans[run + 3];
      for (let column = start, at = row * width + start; column < end; column++, at++) {
        const above = row > 0 && painted[at - width] === value;
        if (end - start > 1 && (above || (row < height - 1 && painted[at + width] === value))) continue;
        land(column, row, value);
        const across = +(column === width - 1) - +(column === 0);
        const down = +(row === height - 1) - +(row === 0);
        for (let step = 1; step <= margin && (across || down); step++) {
          land(column + step * across, row + step * down, value);
        }
      }
    }
    const writer = new SpanWriter();
    for (const index of Int32Array.from(landed.keys()).sort()) {
      const column = index % this.#target.width;
      writer.add((index - column) / this.#target.width, column, column + 1, landed.get(index)!);
    }
    return writer.finish();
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
