import type { Grid } from "@bedtwin/scene";

/** Clean, level powder in a {@link Reflectance}, whose 8 bits so reach to over three times as bright. */
export const POWDER = 80;

/**
 * How bright each pixel of the bed is beside clean powder. Most of a bed is clean powder, so it also records
 * which square tiles hold anything else, and later steps skip the rest.
 */
export class Reflectance {
  readonly grid: Grid;
  readonly values: Uint8Array;
  readonly tilePx: number;
  /** 1 for each tile, row by row, that lies within the margins of a touched pixel. */
  readonly touched: Uint8Array;
  readonly #columns: number;
  readonly #marginX: number;
  readonly #marginY: number;
  #scratch?: Uint8Array;

  constructor(grid: Grid, tilePx: number, [marginX, marginY]: readonly number[]) {
    this.grid = grid;
    this.tilePx = tilePx;
    this.#marginX = marginX;
    this.#marginY = marginY;
    this.#columns = Math.ceil(grid.width / tilePx);
    this.values = new Uint8Array(grid.width * grid.height).fill(POWDER);
    this.touched = new Uint8Array(this.#columns * Math.ceil(grid.height / tilePx));
  }

  clear(): void {
    this.values.fill(POWDER);
    this.touched.fill(0);
  }

  /** Declares that a run of pixels may differ from powder. */
  touch(row: number, start: number, end: number): void {
    const { tilePx, touched, grid } = this;
    const left = (Math.max(0, start - this.#marginX) / tilePx) | 0;
    const right = (Math.min(grid.width - 1, end - 1 + this.#marginX) / tilePx) | 0;
    const bottom = (Math.min(grid.height - 1, row + this.#marginY) / tilePx) | 0;
    for (let y = (Math.max(0, row - this.#marginY) / tilePx) | 0; y <= bottom; y++) {
      const first = y * this.#columns;
      for (let at = first + left, last = first + right; at <= last; at++) touched[at] = 1;
    }
  }

  /** A nearly Gaussian blur, by repeated means of three neighbours. */
  blur(sigmaPx: number): void {
    const passes = Math.ceil(sigmaPx ** 2 / 0.6);
    const weight = Math.round((128 * sigmaPx ** 2) / passes);
    for (let pass = 0; pass < passes; pass++) {
      const scratch = (this.#scratch ??= new Uint8Array(this.values.length));
      scratch.set(this.values);
      this.#mix(this.values, scratch, 1, 0, weight);
      this.#mix(scratch, this.values, 0, 1, weight);
    }
  }

  /** Gives each neighbour, one step along a row or a column, `weight` 256ths of a pixel. */
  #mix(from: Uint8Array, to: Uint8Array, across: number, down: number, weight: number): void {
    const { tilePx, touched } = this;
    const { width, height } = this.grid;
    const step = across + down * width;
    for (let row = down; row < height - down; row++) {
      const tiles = ((row / tilePx) | 0) * this.#columns;
      for (let tile = 0; tile < this.#columns; tile++) {
        if (touched[tiles + tile] === 0) continue;
        const start = row * width + Math.max(across, tile * tilePx);
        while (tile < this.#columns && touched[tiles + tile] !== 0) tile++;
        mixRun(from, to, start, row * width + Math.min(width - across, tile * tilePx), step, weight);
      }
    }
  }
}

function mixRun(
  from: Uint8Array,
  to: Uint8Array,
  start: number,
  end: number,
  step: number,
  weight: number,
): void {
  for (let at = start | 0; at < end; at++) {
    const value = from[at];
    to[at] = value + ((Math.imul(from[at - step] + from[at + step] - 2 * value, weight) + 128) >> 8);
  }
}
