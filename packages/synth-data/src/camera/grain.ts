import type { Machine } from "@bedtwin/scene";
import { paddedWidth, rawMmPerPx } from "./lighting.ts";
import { gaussianTexture, hash, PERIOD, SIGMA, STRIDE } from "./texture.ts";

const BLOCK_ROWS = 32;
const BLOCK_PAIRS = 32;

/** Pairs of pixels in a texture's period. */
const PAIRS = PERIOD / 2;

/**
 * The powder's grain over a raw frame. It is the sum of two mosaics of small blocks, each block cut from a place
 * of its own in one texture, and the mosaics are offset by half a block. So no patch of it occurs twice.
 */
export class Grain {
  /** One standard deviation of a row's values. */
  static readonly SIGMA = SIGMA * Math.SQRT2;

  readonly #texture: Int32Array;
  readonly #row: Int32Array;

  constructor(machine: Machine) {
    this.#texture = new Int32Array(gaussianTexture(machine.look.powder.grainMm / rawMmPerPx(machine)).buffer);
    this.#row = new Int32Array(paddedWidth(machine.camera.widthPx) / 2);
  }

  /** One row of the grain that `key` chooses, two signed pixels to a number. The array is reused. */
  row(key: number, row: number): Int32Array {
    const texture = this.#texture;
    const sums = this.#row;
    for (let first = 0; first < sums.length; first += BLOCK_PAIRS / 2) {
      let a = placeOf(key, row, first);
      let b = placeOf(~key, row + BLOCK_ROWS / 2, first + BLOCK_PAIRS / 2);
      const end = Math.min(sums.length, first + BLOCK_PAIRS / 2);
      for (let at = first; at < end; at = (at + 1) | 0, a = (a + 1) | 0, b = (b + 1) | 0) {
        sums[at] = texture[a] + texture[b];
      }
    }
    return sums;
  }
}

/** Where in the texture a mosaic takes one pair of pixels from. */
function placeOf(key: number, row: number, pair: number): number {
  const place = (hash(key, (((row / BLOCK_ROWS) | 0) << 16) | (pair / BLOCK_PAIRS)) * PERIOD * PAIRS) | 0;
  const down = (((place / PAIRS) | 0) + row) & (PERIOD - 1);
  return down * (STRIDE / 2) + (place & (PAIRS - 1)) + (pair & (BLOCK_PAIRS - 1));
}
