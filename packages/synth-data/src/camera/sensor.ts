import type { GreyImage, Machine, Moment } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { GREY, paddedWidth, rawMmPerPx } from "./lighting.ts";
import { gaussianTexture, hash, hashKey, PERIOD, SIGMA, STRIDE } from "./texture.ts";

/** The grain comes from a new place in its texture after this many rows. */
const BAND_ROWS = 32;

/** One standard deviation in the table of grain, which whole gains then scale. */
const GRAIN_SIGMA = 6;

/** Pairs of pixels in a texture's period. */
const PAIRS = PERIOD / 2;

const grainTables = new WeakMap<Int16Array, Int32Array>();

/** Gives a row of light, in the units of a light field, two pixels to a number. */
export type RowSource = (row: number) => Int32Array;

/**
 * Turns light into grey levels, adding the powder's grain and the sensor's Gaussian noise. This touches every
 * pixel of every frame, so each 32-bit sum works on two of them.
 */
export class Sensor {
  readonly #seed: number;
  readonly #width: number;
  readonly #height: number;
  readonly #grain: Int32Array;
  /** From a pixel's light to the gain of its grain, in 65,536ths. */
  readonly #grainGain: number;
  readonly #noise: Int32Array;
  readonly #row: Int32Array;

  constructor(machine: Machine, seed: number) {
    const { powder, sensor } = machine.look;
    this.#seed = seed;
    this.#width = machine.camera.widthPx;
    this.#height = machine.camera.heightPx;
    const grain = gaussianTexture(powder.grainMm / rawMmPerPx(machine));
    if (!grainTables.has(grain)) grainTables.set(grain, toPairs(grain, GRAIN_SIGMA, 0));
    this.#grain = grainTables.get(grain)!;
    this.#grainGain = Math.round((powder.grain / GRAIN_SIGMA) * 0x10000);
    // The extra half of a grey level rounds each pixel.
    this.#noise = toPairs(gaussianTexture(0), sensor.noise * GREY, GREY / 2);
    this.#row = new Int32Array(paddedWidth(this.#width) / 4);
  }

  record({ layer, attempt, phase }: Moment, lamp: number, lightOf: RowSource): GreyImage {
    const width = this.#width;
    const height = this.#height;
    const data = new Uint8Array(width * height);
    const pixels = new Uint8Array(this.#row.buffer, 0, width);
    // The laser does not move the powder, so both phases of a layer show the same grain.
    const grainKey = hashKey(new Random(this.#seed, "grain", layer, attempt, lamp));
    const noiseKey = hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    for (let row = 0; row < height; row++) {
      const light = lightOf(row);
      for (let pair = 0; pair < light.length; pair += PAIRS) {
        const grainAt = placeIn(hash(grainKey, Math.floor(row / BAND_ROWS) * width + pair), row);
        this.#recordStretch(light, pair, grainAt, placeIn(hash(noiseKey, row * width + pair), 0));
      }
      data.set(pixels, row * width);
    }
    return { width, height, data };
  }

  #recordStretch(light: Int32Array, first: number, grainAt: number, noiseAt: number): void {
    const grain = this.#grain;
    const noise = this.#noise;
    const row = this.#row;
    const grainGain = this.#grainGain | 0;
    const end = Math.min(light.length, first + PAIRS);
    for (
      let at = first, g = grainAt, n = noiseAt;
      at < end;
      at = (at + 2) | 0, g = (g + 2) | 0, n = (n + 2) | 0
    ) {
      const lit = light[at];
      const gain = (Math.imul(Math.min(lit & 0xffff, 256 * GREY), grainGain) + 0x8000) >> 16;
      let left = (lit + Math.imul(grain[g], gain) + noise[n]) | 0;
      let right = (light[(at + 1) | 0] + Math.imul(grain[(g + 1) | 0], gain) + noise[(n + 1) | 0]) | 0;
      if (((left | right) & 0xe000e000) !== 0) {
        left = saturate(left);
        right = saturate(right);
      }
      row[at >> 1] =
        ((left >> 5) & 0xff) | ((left >> 13) & 0xff00) | ((right << 11) & 0xff0000) | ((right >> 21) << 24);
    }
  }
}

/** Keeps both pixels of a pair between black and white. */
function saturate(pair: number): number {
  const first = (pair << 16) >> 16;
  const second = (pair - first) >> 16;
  return Math.max(0, Math.min(255 * GREY, first)) | (Math.max(0, Math.min(255 * GREY, second)) << 16);
}

/** Scales a texture and packs it, so that adding or multiplying a pair does the same to both of its pixels. */
function toPairs(texture: Int16Array, sigma: number, mean: number): Int32Array {
  const pairs = new Int32Array(texture.length / 2);
  const gain = Math.round((sigma / SIGMA) * 0x10000);
  const bias = mean * 0x10000 + 0x8000;
  for (let row = 0; row < texture.length; row += STRIDE) {
    for (let at = row; at < row + PERIOD; at += 2) {
      const pair = ((texture[at] * gain + bias) >> 16) + ((texture[at + 1] * gain + bias) & ~0xffff);
      pairs[at >> 1] = pairs[(at >> 1) + PAIRS] = pair;
    }
  }
  return pairs;
}

/** The start of a stretch of pairs, `rows` below the place that a draw from 0 up to 1 chooses. */
function placeIn(draw: number, rows: number): number {
  const place = (draw * PERIOD * PAIRS) | 0;
  return ((((place / PAIRS) | 0) + rows) & (PERIOD - 1)) * 2 * PAIRS + (place & (PAIRS - 1));
}
