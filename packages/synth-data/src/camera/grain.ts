import type { Machine } from "@bedtwin/scene";
import { paddedWidth, rawMmPerPx } from "./lighting.ts";
import { gaussianTexture, hash, PERIOD, SIGMA, STRIDE } from "./texture.ts";

/** A cell is where two blocks overlap: a quarter of each. */
const CELL_ROWS = 16;
const CELL_PAIRS = 16;

/** Pairs of pixels in a row of a texture, and in the whole of it. */
const ROW_PAIRS = STRIDE / 2;
const ALL_PAIRS = PERIOD * ROW_PAIRS;

// The compiler builds the address and length of a constant array into a loop, which makes it far quicker.
const texture = new Int32Array(ALL_PAIRS);
const sums = new Int32Array(0x2000);

/**
 * The powder's grain over a raw frame. It is the sum of two mosaics of small blocks, each block cut from a place
 * of its own in one texture, and the mosaics are offset by half a block. So no patch of it occurs twice.
 */
export const GRAIN = { sigma: SIGMA * Math.SQRT2, row: sums };

/** Gives a function that writes a row into `GRAIN.row`, two signed pixels to a number. Call it for each in turn. */
export function spreadGrain(machine: Machine, key: number): (row: number) => void {
  texture.set(new Int32Array(gaussianTexture(machine.look.powder.grainMm / rawMmPerPx(machine)).buffer));
  const places = new Int32Array(2 * Math.ceil(paddedWidth(machine.camera.widthPx) / (2 * CELL_PAIRS)));
  return (row) => {
    if (row % CELL_ROWS === 0) placeCells(key, row / CELL_ROWS, places);
    addMosaics(places, (row % CELL_ROWS) * ROW_PAIRS);
  };
}

/** For each cell of a band, where in the texture each of the two mosaics takes its first pair from. */
function placeCells(key: number, band: number, places: Int32Array): void {
  for (let at = 0; at < places.length; at++) {
    const mosaic = at & 1;
    const across = (at >> 1) + mosaic;
    const down = band + mosaic;
    const place = Math.floor((hash(key + mosaic, ((down >> 1) << 16) | (across >> 1)) * ALL_PAIRS) / 2);
    const row = Math.floor(place / (PERIOD / 2)) + (down & 1) * CELL_ROWS;
    places[at] = row * ROW_PAIRS + (place % (PERIOD / 2)) + (across & 1) * CELL_PAIRS;
  }
}

function addMosaics(places: Int32Array, down: number): void {
  for (let cell = 0, at = 0; cell < places.length; cell += 2) {
    const first = (places[cell] + down) & (ALL_PAIRS - 1);
    const second = (places[cell + 1] + down) & (ALL_PAIRS - 1);
    for (let pair = 0; pair < CELL_PAIRS; pair += 2, at = (at + 2) & 0x1ffe) {
      sums[at] = texture[first + pair] + texture[second + pair];
      sums[at + 1] = texture[first + pair + 1] + texture[second + pair + 1];
    }
  }
}
