import { type Machine, rawMmPerPx } from "@bedtwin/scene";
import { toQuads } from "./quads.ts";
import { gaussianTexture, hash, PERIOD, SIGMA, STRIDE } from "./texture.ts";

/** A cell is where two blocks overlap: a quarter of each. */
export const CELL_ROWS = 16;
export const CELL_QUADS = 8;

/** Blocks start within one period of the texture, which the table continues for as far as they reach. */
const PERIOD_QUADS = PERIOD / 4;
export const ROW_QUADS = PERIOD_QUADS + 2 * CELL_QUADS;
const ROWS = PERIOD + 2 * CELL_ROWS;
export const GRAIN_QUADS = 2 * ROWS * ROW_QUADS;

/** One standard deviation of the sum of two of the table's values. */
export const GRAIN_SIGMA = 16;

const tables = new WeakMap<Int16Array, BigUint64Array>();

/** The texture from which a machine's grain is cut: upright for the first mosaic, then transposed for the second. */
export function grainTable(machine: Machine): BigUint64Array {
  const texture = gaussianTexture(machine.look.powder.grainMm / rawMmPerPx(machine));
  let table = tables.get(texture);
  if (!table) {
    table = toQuads(GRAIN_QUADS, (quad, pixel) => {
      const row = Math.floor(quad / ROW_QUADS);
      const x = (4 * (quad % ROW_QUADS) + pixel) % PERIOD;
      const y = row % PERIOD;
      return (texture[row < ROWS ? y * STRIDE + x : x * STRIDE + y] * GRAIN_SIGMA) / (SIGMA * Math.SQRT2);
    });
    tables.set(texture, table);
  }
  return table;
}

/**
 * The powder's grain over a raw frame is the sum of two mosaics of small blocks, each block cut from a place of its
 * own in one texture, and the mosaics are offset by half a block. So no patch of it occurs twice.
 *
 * For each cell of a band, this writes where in the table the two mosaics take its first quad from.
 */
export function placeGrain(key: number, band: number, places: Int32Array): void {
  for (let at = 0; at < places.length; at++) {
    const mosaic = at & 1;
    const across = (at >> 1) + mosaic;
    const down = band + mosaic;
    const place = Math.floor(hash(key + mosaic, ((down >> 1) << 16) | (across >> 1)) * PERIOD * PERIOD_QUADS);
    const top = mosaic * ROWS + Math.floor(place / PERIOD_QUADS) + (down & 1) * CELL_ROWS;
    places[at] = top * ROW_QUADS + (place % PERIOD_QUADS) + (across & 1) * CELL_QUADS;
  }
}
