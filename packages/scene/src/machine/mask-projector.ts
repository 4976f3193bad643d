import { combineSpans, shiftSpans, uniteSpans } from "../masks/combine.ts";
import { RecentMasks } from "../masks/recent-masks.ts";
import { paintSpans, runAt, SpanReader, type Spans, SpanWriter } from "../masks/spans.ts";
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
const MIXED = -1;
const PLACE = new Float64Array(2);

/**
 * Draws masks in another view. Each pixel takes the value under its centre, so ids stay ids. Only those runs of the
 * target are read pixel by pixel that lie near an edge of the mask, so the work follows the mask's outline.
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
  readonly #recent = new RecentMasks<Spans>();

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
    return this.#recent.resultFor(spans, () =>
      this.#withPainted(spans, () => uniteSpans([this.#read(spans), this.#thinLines(spans)])),
    );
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
    this.#painted.fill(0, runAt(spans, 0).row * width, (runAt(spans, -1).row + 1) * width);
    return result;
  }

  #read(spans: Spans): Spans {
    const values = this.#valuesOfTiles(spans);
    const writer = new SpanWriter();
    for (let row = 0; row < this.#target.height; row++) this.#readRow(row, values, writer);
    return writer.finish();
  }

  #readRow(row: number, values: Int32Array, writer: SpanWriter): void {
    const { width } = this.#target;
    const { tiles } = this.#runs;
    const runsPerRow = ((width + RUN - 1) / RUN) | 0;
    const origin = row * runsPerRow;
    for (let next = 0; next < runsPerRow;) {
      const run = next;
      // A run that misses the source has the tile -1.
      const value = values[tiles[origin + run] + 1];
      if (value === MIXED) {
        this.#readRun(origin + run, row, run * RUN, Math.min(width, ++next * RUN), writer);
        continue;
      }
      next = endOfValue(values, tiles, value, origin + run, origin + runsPerRow) - origin;
      if (value !== 0) writer.add(row, run * RUN, Math.min(width, next * RUN), value);
    }
  }

  #readRun(run: number, row: number, first: number, end: number, writer: SpanWriter): void {
    if (this.#known[run] === 0) this.#lookUp(run, row, first, end);
    const under = this.#under;
    const painted = this.#painted;
    const origin = row * this.#target.width;
    for (let column = first; column < end;) {
      const start = column;
      const value = painted[under[origin + column]];
      do column++;
      while (column < end && painted[under[origin + column]] === value);
      if (value !== 0) writer.add(row, start, column, value);
    }
  }

  /** For each tile, counted from 1, the one value that its runs read, unless an edge of the mask is within their reach. */
  #valuesOfTiles(spans: Spans): Int32Array {
    const { width, height } = this.#source;
    const columns = Math.ceil(width / TILE_PX);
    const values = new Int32Array(1 + columns * Math.ceil(height / TILE_PX));
    for (let row = 0, at = 1; row < height; row += TILE_PX) {
      for (let column = 0; column < width; column += TILE_PX)
        values[at++] = this.#painted[row * width + column];
    }
    const lowered = shiftSpans(spans, { width, height: height + 1, mmPerPx: 1 }, 0, 1);
    const level = combineSpans(spans, lowered, (here, above) => +(here !== above));
    this.#markEdges(values, level, width);
    this.#markEdges(values, spans, TILE_PX);
    return values;
  }

  /** Marks the tiles within reach of each run's ends, and of all that lies between ends up to `bridgePx` apart. */
  #markEdges(values: Int32Array, spans: Spans, bridgePx: number): void {
    const run = new SpanReader(spans);
    for (let hasRun = run.next(); hasRun;) {
      const { row, start } = run;
      let { end } = run;
      hasRun = run.next();
      if (end - start > bridgePx) {
        this.#mark(values, row, start, start);
        this.#mark(values, row, end, end);
        continue;
      }
      // A height map has a run for nearly every pixel.
      for (; hasRun && run.row === row && run.end - end <= TILE_PX; hasRun = run.next()) end = run.end;
      this.#mark(values, row, start, end);
    }
  }

  #mark(values: Int32Array, row: number, start: number, end: number): void {
    const { width, height } = this.#source;
    const reachX = this.#runs.reachPx[0];
    const reachY = this.#runs.reachPx[1];
    const columns = ((width + TILE_PX - 1) / TILE_PX) | 0;
    const left = (Math.max(0, start - reachX - 1) / TILE_PX) | 0;
    const right = (Math.min(width - 1, end + reachX) / TILE_PX) | 0;
    const bottom = (Math.min(height - 1, row + reachY + 1) / TILE_PX) | 0;
    for (let y = (Math.max(0, row - reachY - 1) / TILE_PX) | 0; y <= bottom; y++) {
      for (let x = left; x <= right; x++) values[1 + y * columns + x] = MIXED;
    }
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
    for (const run = new SpanReader(spans); run.next();) {
      const row = run.row;
      const start = run.start;
      const end = run.end;
      const value = run.value;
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

/** The first run from `start` on whose tile has another value. */
function endOfValue(
  values: Int32Array,
  tiles: Int32Array,
  value: number,
  start: number,
  end: number,
): number {
  let run = start + 1;
  while (run < end && values[tiles[run] + 1] === value) run++;
  return run;
}

/** The pixel nearest a position, or -1 if that is further than `marginPx` beyond an edge. */
function indexIn({ width, height }: Size, place: Float64Array, marginPx: number): number {
  const x = place[0];
  const y = place[1];
  if (!(Math.max(-x, x - width, -y, y - height) < marginPx)) return -1;
  const row = Math.max(0, Math.min(height - 1, Math.floor(y)));
  return row * width + Math.max(0, Math.min(width - 1, Math.floor(x)));
}
