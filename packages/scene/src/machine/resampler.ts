import type { Projection } from "./calibration.ts";

export interface Size {
  width: number;
  height: number;
}

export interface RunTiles {
  /** For each run, row by row, the tile nearest its middle; or -1 if the run misses the source. */
  tiles: Int32Array;
  /** No run reads further than this from the pixel at its middle, along the source's rows and down its columns. */
  reachPx: [number, number];
}

/** Positions are fixed-point numbers, with this for one pixel. */
const PIXEL = 0x10000;

/**
 * Draws one image from another by bilinear interpolation, through a table made once. The table holds the source
 * position at the ends of short runs of each row and steps evenly between them, which is exact to about a
 * hundredth of a pixel for a lens, and small enough to stay in the processor's cache.
 */
export class Resampler {
  /** Pixels in a run. */
  static readonly RUN = 16;

  readonly runsPerRow: number;
  readonly #source: Size;
  readonly #target: Size;
  /** x and y of each run's first pixel, and one more pair at the end of each row. */
  readonly #knots: Int32Array;

  /** `toSource` takes a position in the target to one in the source. Pixel centres lie at halves in both. */
  constructor(source: Size, target: Size, toSource: Projection) {
    this.#source = source;
    this.#target = target;
    this.runsPerRow = Math.ceil(target.width / Resampler.RUN);
    const knots = new Int32Array(2 * (this.runsPerRow + 1) * target.height);
    const position = new Float64Array(2);
    for (let row = 0, at = 0; row < target.height; row++) {
      for (let run = 0; run <= this.runsPerRow; run++) {
        toSource(run * Resampler.RUN + 0.5, row + 0.5, position);
        knots[at++] = toFixed(position[0]);
        knots[at++] = toFixed(position[1]);
      }
    }
    this.#knots = knots;
  }

  /** Beyond its edges, the source repeats its outermost pixels. */
  resample(source: Uint8Array): Uint8Array {
    const { width, height } = this.#target;
    const target = new Uint8Array(width * height);
    for (let row = 0; row < height; row++) {
      this.resampleRuns(source, row, 0, this.runsPerRow, target, row * width);
    }
    return target;
  }

  /** Draws runs `first` up to `end` of one row, into a target in which that row begins at `rowStart`. */
  resampleRuns(
    source: Uint8Array,
    row: number,
    first: number,
    end: number,
    target: Uint8Array,
    rowStart: number,
  ): void {
    const pairs = viewOf(source);
    const fours = viewOf(target);
    const knots = this.#knots;
    const width = this.#source.width;
    const lastX = (width - 1) * PIXEL - 1;
    const lastY = (this.#source.height - 1) * PIXEL - 1;
    const rowEnd = rowStart + this.#target.width;
    let knot = 2 * (row * (this.runsPerRow + 1) + first);
    for (let run = first; run < end; run++, knot += 2) {
      let x = knots[knot];
      let y = knots[knot + 1];
      const nextX = knots[knot + 2];
      const nextY = knots[knot + 3];
      const stepX = (nextX - x) >> 4;
      const stepY = (nextY - y) >> 4;
      let at = rowStart + run * Resampler.RUN;
      const stop = Math.min(at + Resampler.RUN, rowEnd);
      // A sign bit is set if either end comes within a pixel of an edge.
      const nearEdge =
        ((x - PIXEL) | (y - PIXEL) | (nextX - PIXEL) | (nextY - PIXEL)) < 0 ||
        Math.max(x, nextX) > lastX ||
        Math.max(y, nextY) > lastY;
      if (nearEdge || stop - at < Resampler.RUN) {
        for (; at < stop; at++, x += stepX, y += stepY) {
          const insideX = Math.max(0, Math.min(lastX, x));
          target[at] = interpolate(pairs, width, insideX, Math.max(0, Math.min(lastY, y)));
        }
      } else {
        for (; at < stop; at = (at + 4) | 0) {
          const one = interpolate(pairs, width, x, y);
          const two = interpolate(pairs, width, (x + stepX) | 0, (y + stepY) | 0);
          x = (x + (stepX << 1)) | 0;
          y = (y + (stepY << 1)) | 0;
          const three = interpolate(pairs, width, x, y);
          const four = interpolate(pairs, width, (x + stepX) | 0, (y + stepY) | 0);
          x = (x + (stepX << 1)) | 0;
          y = (y + (stepY << 1)) | 0;
          fours.setInt32(at, one | (two << 8) | (three << 16) | (four << 24), true);
        }
      }
    }
  }

  /**
   * Cuts the source into square tiles, numbered row by row, and finds which one each run reads. The source
   * counts as reaching `beyondPx` past its edges.
   */
  tilesOfRuns(tilePx: number, beyondPx: number): RunTiles {
    const { width, height } = this.#source;
    const columns = Math.ceil(width / tilePx);
    const knots = this.#knots;
    const tiles = new Int32Array(this.runsPerRow * this.#target.height).fill(-1);
    const reachPx: [number, number] = [0, 0];
    for (let row = 0, at = 0, knot = 0; row < this.#target.height; row++, knot += 2) {
      for (let run = 0; run < this.runsPerRow; run++, at++, knot += 2) {
        const x = (knots[knot] + knots[knot + 2]) / (2 * PIXEL);
        const y = (knots[knot + 1] + knots[knot + 3]) / (2 * PIXEL);
        const reachX = Math.abs(knots[knot] / PIXEL - x) + 2;
        const reachY = Math.abs(knots[knot + 1] / PIXEL - y) + 2;
        if (Math.max(-x, x - width) > reachX + beyondPx || Math.max(-y, y - height) > reachY + beyondPx)
          continue;
        const tileRow = Math.floor(Math.max(0, Math.min(height - 1, y)) / tilePx);
        tiles[at] = tileRow * columns + Math.floor(Math.max(0, Math.min(width - 1, x)) / tilePx);
        reachPx[0] = Math.max(reachPx[0], Math.ceil(reachX) - 1);
        reachPx[1] = Math.max(reachPx[1], Math.ceil(reachY) - 1);
      }
    }
    return { tiles, reachPx };
  }
}

const views = new WeakMap<Uint8Array, DataView>();

/** A view moves several pixels at a time. Making one costs as much as a run, so each is kept. */
function viewOf(pixels: Uint8Array): DataView {
  let view = views.get(pixels);
  if (!view) views.set(pixels, (view = new DataView(pixels.buffer, pixels.byteOffset, pixels.length)));
  return view;
}

/** The bounds keep the difference of two positions within 32 bits; the extra 256th rounds the weights. */
function toFixed(position: number): number {
  return Math.max(-8000, Math.min(24_000, position - 0.5 + 1 / 256)) * PIXEL;
}

/** Whole numbers throughout: weights are 128ths. The two rows are mixed at once, in the halves of one number. */
function interpolate(pairs: DataView, width: number, x: number, y: number): number {
  const at = (Math.imul(y >> 16, width) + (x >> 16)) | 0;
  const four = pairs.getUint16(at, true) | (pairs.getUint16((at + width) | 0, true) << 16);
  const left = four & 0xff00ff;
  const rows = ((left << 7) + Math.imul(((four >> 8) & 0xff00ff) - left, (x >> 9) & 127)) | 0;
  const top = rows & 0xffff;
  return ((top << 7) + Math.imul((rows >> 16) - top, (y >> 9) & 127) + 0x2000) >> 14;
}
