import { hash, PERIOD, STRIDE } from "./texture.ts";

/**
 * The powder's grain is the sum of two mosaics, whose blocks are each cut from a place of their own in one
 * texture. The mosaics are offset by half a block, so no patch of grain occurs twice. A cell is where two
 * blocks overlap: a quarter of each.
 */
export const CELL = { columns: 32, rows: 16 };

/**
 * For the cells of one band of rows, writes where each of the two mosaics reads its first pixel: as offsets in
 * bytes, which may run past the texture's last row.
 */
export function placeGrain(key: number, band: number, places: Int32Array): void {
  for (let at = 0; at < places.length; at++) {
    const mosaic = at & 1;
    const across = (at >> 1) + mosaic;
    const down = band + mosaic;
    const place = hash(key + mosaic, ((down >> 1) << 16) | (across >> 1)) * PERIOD * PERIOD;
    const row = Math.floor(place / PERIOD) + (down & 1) * CELL.rows;
    places[at] = 2 * (row * STRIDE + (place & (PERIOD - 1)) + (across & 1) * CELL.columns);
  }
}
