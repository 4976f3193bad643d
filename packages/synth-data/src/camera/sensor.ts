import type { GreyImage, Machine, Moment } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { GREY, rawMmPerPx } from "./lighting.ts";
import { gaussianTexture, hash, hashKey, PERIOD, SIGMA, STRIDE } from "./texture.ts";

/** The grain comes from a new place in its texture after this many rows. */
const BAND_ROWS = 32;

/** Records one frame row by row, adding the powder's grain and the sensor's noise to the light that arrives. */
export class Exposure {
  readonly image: GreyImage;
  readonly #clamped: Uint8ClampedArray;
  readonly #grain: Int16Array;
  readonly #noise = gaussianTexture(0);
  readonly #grainKey: number;
  readonly #noiseKey: number;
  readonly #grainGain: number;
  readonly #noiseGain: number;

  constructor(machine: Machine, seed: number, { layer, attempt, phase }: Moment, lamp: number) {
    const { widthPx: width, heightPx: height } = machine.camera;
    const { powder, sensor } = machine.look;
    this.image = { width, height, data: new Uint8Array(width * height) };
    this.#clamped = new Uint8ClampedArray(this.image.data.buffer);
    this.#grain = gaussianTexture(powder.grainMm / rawMmPerPx(machine));
    // The laser does not move the powder, so both phases of a layer show the same grain.
    this.#grainKey = hashKey(new Random(seed, "grain", layer, attempt, lamp));
    this.#noiseKey = hashKey(new Random(seed, "noise", layer, attempt, phase, lamp));
    this.#grainGain = Math.round((powder.grain * 2 ** 20) / SIGMA);
    this.#noiseGain = Math.round((sensor.noise * GREY * 2 ** 12) / SIGMA);
  }

  /** `light` holds the row from `first` on, in the units of a light field. */
  record(row: number, light: Uint16Array, first: number): void {
    const width = this.image.width;
    const pixels = this.#clamped;
    const grain = this.#grain;
    const noise = this.#noise;
    const grainGain = this.#grainGain | 0;
    const noiseGain = this.#noiseGain | 0;
    for (let column = 0; column < width; column += PERIOD) {
      const band = Math.floor(row / BAND_ROWS) * width + column;
      let g = placeIn(hash(this.#grainKey, band), row);
      let n = placeIn(hash(this.#noiseKey, row * width + column), 0);
      let from = (first + column) | 0;
      let to = (row * width + column) | 0;
      const end = (to + Math.min(PERIOD, width - column)) | 0;
      for (; to < end; to = (to + 1) | 0, from = (from + 1) | 0, g = (g + 1) | 0, n = (n + 1) | 0) {
        // Whole numbers throughout: the grain's factor has 12 bits of fraction, and the light 4.
        const factor = (4096 + (Math.imul(grain[g], grainGain) >> 8)) | 0;
        pixels[to] = (Math.imul(light[from], factor) + Math.imul(noise[n], noiseGain) + 0x8000) >> 16;
      }
    }
  }
}

/** The start of a stretch of texture, `rows` below the place that a draw from 0 up to 1 chooses. */
function placeIn(draw: number, rows: number): number {
  const place = (draw * PERIOD * PERIOD) | 0;
  return ((((place / PERIOD) | 0) + rows) & (PERIOD - 1)) * STRIDE + (place & (PERIOD - 1));
}
