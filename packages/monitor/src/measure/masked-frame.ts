import { countPixels, type GreyImage, type Grid, median, SpanReader, type Spans } from "@bedtwin/scene";

/** A cell is read at this many pixels a side, so it must have no fewer. */
export const CELL_SAMPLES = 6;
/** A median is taken over at most about this many pixels. */
const MEDIAN_SAMPLES = 400;

/** Reads a frame under masks on the bed. Each measure is NaN of a mask too small to have it. */
export class MaskedFrame {
  /** After exposure: the same layer in the same light, as it was recoated. */
  readonly before: MaskedFrame | undefined;
  readonly #data: Uint8Array;
  readonly #perRow: number;
  readonly #perColumn: number;

  /** `transposed` says that the images have the bed's rows and columns swapped. */
  constructor({ width, data }: GreyImage, transposed: boolean, before?: GreyImage) {
    this.before = before && new MaskedFrame(before, transposed);
    this.#data = data;
    [this.#perRow, this.#perColumn] = transposed ? [1, width] : [width, 1];
  }

  grey(mask: Spans): number {
    const data = this.#data;
    return this.#mean(mask, 0, (at) => data[at]);
  }

  medianGrey(mask: Spans): number {
    const every = Math.ceil(countPixels(mask) / MEDIAN_SAMPLES);
    const greys: number[] = [];
    let count = 0;
    this.#mean(mask, 0, (at) => (count++ % every === 0 ? greys.push(this.#data[at]) : 0));
    return median(greys);
  }

  /** The mean step between neighbouring pixels. */
  roughness(mask: Spans): number {
    const [data, next] = [this.#data, this.#perColumn];
    return this.#mean(mask, 1, (at) => Math.abs(data[at] - data[at + next]));
  }

  /** By how much the pixels differ from those of another picture, on average. */
  change(mask: Spans, since: MaskedFrame): number {
    const [data, old] = [this.#data, since.#data];
    return this.#mean(mask, 0, (at) => Math.abs(data[at] - old[at]));
  }

  /** The roughness of that difference, to which an even film of soot or light adds nothing. */
  newRoughness(mask: Spans, since: MaskedFrame): number {
    const [data, old, next] = [this.#data, since.#data, this.#perColumn];
    return this.#mean(mask, 1, (at) => Math.abs(data[at] - old[at] - data[at + next] + old[at + next]));
  }

  /**
   * For each square cell, row by row, the share of its grey in another picture that it has kept. Pixels that are set in
   * `skipped`, an image of the bed `width` wide, do not count.
   */
  keptByCell(
    since: MaskedFrame,
    cells: Grid,
    cellPx: number,
    skipped: Uint8Array,
    width: number,
  ): Float32Array {
    const [data, old] = [this.#data, since.#data];
    const stepPx = Math.floor(cellPx / CELL_SAMPLES);
    const [down, across] = [stepPx * this.#perRow, stepPx * this.#perColumn];
    const kept = new Float32Array(cells.width * cells.height);
    for (let cell = 0; cell < kept.length; cell++) {
      const [row, column] = [Math.floor(cell / cells.width) * cellPx, (cell % cells.width) * cellPx];
      let [now, before, count] = [0, 0, 0];
      for (let y = 0; y < CELL_SAMPLES; y++) {
        let at = row * this.#perRow + column * this.#perColumn + y * down;
        let onBed = (row + y * stepPx) * width + column;
        for (let x = 0; x < CELL_SAMPLES; x++, at += across, onBed += stepPx) {
          if (skipped[onBed] !== 0) continue;
          now += data[at];
          before += old[at];
          count++;
        }
      }
      kept[cell] = 3 * count < CELL_SAMPLES ** 2 ? NaN : (now + count) / (before + count);
    }
    return kept;
  }

  /** Leaves out the last `margin` pixels of each run. */
  #mean(mask: Spans, margin: number, valueAt: (at: number) => number): number {
    const next = this.#perColumn;
    let sum = 0;
    let count = 0;
    for (const run = new SpanReader(mask); run.next();) {
      const length = run.end - run.start - margin;
      for (
        let pixel = run.row * this.#perRow + run.start * next, left = length;
        left > 0;
        left--, pixel += next
      )
        sum += valueAt(pixel);
      count += length;
    }
    return sum / count;
  }
}
