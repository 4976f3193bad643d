import { type Spans, SpanWriter } from "../spans.ts";
import type { Layered } from "./layers.ts";

/** Upright columns, one pixel wide, collected from the top down. Their size does not depend on their height. */
export class Columns {
  readonly #width: number;
  /** The top layer of each column that has not landed yet, by pixel. */
  readonly #open = new Map<number, number>();
  readonly #closed: { pixel: number; bottom: number; top: number }[] = [];

  constructor(gridWidth: number) {
    this.#width = gridWidth;
  }

  get anyOpen(): boolean {
    return this.#open.size > 0;
  }

  /** Starts a column, whose top is in `layer`, at each of these pixels. */
  hang(spans: Spans, layer: number): void {
    this.#eachPixel(spans, (pixel) => this.#open.set(pixel, layer));
  }

  /** Ends the columns that meet these pixels of metal in `layer`. */
  land(spans: Spans, layer: number): void {
    this.#eachPixel(spans, (pixel) => {
      const top = this.#open.get(pixel);
      if (top === undefined) return;
      this.#open.delete(pixel);
      this.#closed.push({ pixel, bottom: layer + 1, top });
    });
  }

  /** Stands the open columns on the plate, and gives all of them the value. */
  finish(value: number): Layered {
    const columns = this.#closed.concat([...this.#open].map(([pixel, top]) => ({ pixel, bottom: 1, top })));
    // Neighbours of one height become one run: row, first column, the column after the last, bottom and top.
    columns.sort((a, b) => a.bottom - b.bottom || a.top - b.top || a.pixel - b.pixel);
    const runs: number[][] = [];
    for (const { pixel, bottom, top } of columns) {
      const [row, column, last] = [Math.floor(pixel / this.#width), pixel % this.#width, runs.at(-1)];
      if (last?.[0] === row && last[2] === column && last[3] === bottom && last[4] === top) last[2]++;
      else runs.push([row, column, column + 1, bottom, top]);
    }
    return layered(Uint32Array.from(runs.sort((a, b) => a[0] - b[0] || a[1] - b[1]).flat()), value);
  }

  #eachPixel(spans: Spans, visit: (pixel: number) => void): void {
    for (let at = 0; at < spans.length; at += 4) {
      for (let column = spans[at + 1]; column < spans[at + 2]; column++)
        visit(spans[at] * this.#width + column);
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
