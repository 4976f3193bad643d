import { type Box, type Grid, toPx } from "../grid.ts";
import { SpanReader, type Spans, SpanWriter } from "../masks/spans.ts";
import type { Layered } from "./layers.ts";

interface Column {
  bottom: number;
  top: number;
  /** The next one up in the same pixel. */
  over: Column | undefined;
  /** Where its run starts in the finished list. */
  run: number;
}

/** Upright columns, one pixel wide, collected from the top down. Their size does not depend on their height. */
export class SupportColumns {
  readonly #left: number;
  readonly #firstRow: number;
  readonly #width: number;
  readonly #height: number;
  /** By pixel of the footprint and a margin; empty until the first column. */
  #lowest: (Column | undefined)[] = [];
  #open = 0;

  constructor(footprint: Box, grid: Grid) {
    const [[left, front], [right, back]] = footprint.map((corner) => toPx(grid, corner).map(Math.floor));
    [this.#left, this.#firstRow] = [left - 2, back - 2];
    [this.#width, this.#height] = [right - left + 5, front - back + 5];
  }

  get anyOpen(): boolean {
    return this.#open > 0;
  }

  /** Starts a column, whose top is in `layer`, at each of these pixels. It reaches the plate unless it lands. */
  hang(spans: Spans, layer: number): void {
    if (spans.length > 0 && this.#lowest.length === 0) this.#lowest = Array(this.#width * this.#height);
    this.#eachPixel(spans, (pixel) => {
      this.#lowest[pixel] = { bottom: 1, top: layer, over: this.#lowest[pixel], run: -1 };
      this.#open++;
    });
  }

  /** Ends the columns that meet these pixels of metal in `layer`. */
  land(spans: Spans, layer: number): void {
    this.#eachPixel(spans, (pixel) => {
      const column = this.#lowest[pixel];
      if (column?.bottom !== 1) return;
      column.bottom = layer + 1;
      this.#open--;
    });
  }

  /**
   * The columns as layers of one value. A lip one pixel wide holds itself up, so a column that reaches
   * `baseLayer` is kept only in a square of four whose tops lie within `riseLayers` of its own.
   */
  finish(value: number, baseLayer: number, riseLayers: number): Layered {
    // Neighbours of one height become one run: row, first column, the column after the last, bottom and top.
    const runs: number[] = [];
    for (let pixel = 0; pixel < this.#lowest.length; pixel++) {
      for (let column = this.#lowest[pixel]; column; column = column.over) {
        const { bottom, top } = column;
        if (top >= baseLayer && !this.#inSquare(pixel, top, riseLayers)) continue;
        const left = this.#near(pixel - 1, top, 0);
        if (left?.bottom === bottom && left.run >= 0) {
          column.run = left.run;
          runs[left.run + 2]++;
        } else {
          const start = this.#left + (pixel % this.#width);
          column.run = runs.length;
          runs.push(this.#firstRow + Math.floor(pixel / this.#width), start, start + 1, bottom, top);
        }
      }
    }
    return layered(Uint32Array.from(runs), value);
  }

  #inSquare(pixel: number, top: number, rise: number): boolean {
    for (let corner = 0; corner < 4; corner++) {
      const across = corner & 1 ? 1 : -1;
      const down = corner & 2 ? this.#width : -this.#width;
      const beside = this.#near(pixel + across, top, rise) && this.#near(pixel + down, top, rise);
      if (beside && this.#near(pixel + across + down, top, rise)) return true;
    }
    return false;
  }

  #near(pixel: number, top: number, rise: number): Column | undefined {
    let column = this.#lowest[pixel];
    while (column && Math.abs(column.top - top) > rise) column = column.over;
    return column;
  }

  #eachPixel(spans: Spans, visit: (pixel: number) => void): void {
    for (const run = new SpanReader(spans); run.next();) {
      const first = (run.row - this.#firstRow) * this.#width;
      const end = Math.min(this.#width, run.end - this.#left);
      for (let column = Math.max(0, run.start - this.#left); column < end; column++) visit(first + column);
    }
  }
}

function layered(runs: Uint32Array, value: number): Layered {
  let [firstLayer, lastLayer] = [Infinity, 0];
  for (let at = 0; at < runs.length; at += 5) {
    firstLayer = Math.min(firstLayer, runs[at + 3]);
    lastLayer = Math.max(lastLayer, runs[at + 4]);
  }
  return {
    firstLayer,
    lastLayer,
    spans(layer) {
      const writer = new SpanWriter();
      for (let at = 0; at < runs.length; at += 5) {
        if (runs[at + 3] <= layer && layer <= runs[at + 4])
          writer.add(runs[at], runs[at + 1], runs[at + 2], value);
      }
      return writer.finish();
    },
  };
}
