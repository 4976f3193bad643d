import { Random } from "../random.ts";

/** A texture repeats after this many pixels, both ways. */
export const PERIOD = 256;

/** Each row is stored twice over, so that any `PERIOD` pixels of it can be read without wrapping. */
export const STRIDE = 2 * PERIOD;

/** One standard deviation, in a texture's units. */
export const SIGMA = 256;

// The compiler folds a constant into a hot loop only if it is not exported.
const WRAP = PERIOD - 1;
const UNIT = 1 / SIGMA;

const AREA = PERIOD * STRIDE;
const WIDEST_PX = 8;

/** A shelf for every texture, in one constant array. A shelf takes no memory until it is filled. */
const SHELVES = new Int16Array((stepOf(WIDEST_PX) + 1) * AREA);
const textures = new Map<number, Int16Array>();

/**
 * Gaussian noise, smooth over about `radiusPx`. Drawing a million Gaussian numbers takes far longer than the
 * rest of a frame, so frames read these few fixed tables, from places that their seed and moment choose.
 */
export function gaussianTexture(radiusPx: number): Int16Array {
  const step = stepOf(radiusPx);
  let texture = textures.get(step);
  if (!texture) {
    texture = SHELVES.subarray(step * AREA, (step + 1) * AREA);
    texture.set(step === 0 ? whiteTexture() : smoothTexture(0.3 * 1.06 ** (step - 1)));
    textures.set(step, texture);
  }
  return texture;
}

/** Radii are rounded to steps of 6%, so that there are few tables however many looks there are. */
function stepOf(radiusPx: number): number {
  return radiusPx < 0.3 ? 0 : 1 + Math.round(Math.log(Math.min(radiusPx, WIDEST_PX) / 0.3) / Math.log(1.06));
}

/** A texture laid over the bed's grid, at a place drawn from `random`. */
export class Pattern {
  readonly #start: number;
  readonly #row: number;

  constructor(radiusPx: number, random: Random) {
    this.#start = ((gaussianTexture(radiusPx).byteOffset / 2) | 0) + random.integer(0, PERIOD - 1);
    this.#row = random.integer(0, PERIOD - 1);
  }

  /** Gaussian, with mean 0 and standard deviation 1. */
  at(column: number, row: number): number {
    return texel(this.row(row), column);
  }

  /** Where a row starts, for a loop that reads along it with {@link texel}. */
  row(row: number): number {
    return this.#start + ((row + this.#row) & WRAP) * STRIDE;
  }
}

export function texel(rowStart: number, column: number): number {
  return SHELVES[(rowStart + (column & WRAP)) | 0] * UNIT;
}

/** Scrambles two whole numbers into one from 0 up to 1, for draws that are too many for {@link Random}. */
export function hash(key: number, index: number): number {
  let bits = Math.imul(key ^ index, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15) ^ key, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits >>> 8) * (1 / 0x1000000);
}

/** A key for {@link hash}. */
export function hashKey(random: Random): number {
  return random.integer(0, 0x3fffffff);
}

function whiteTexture(): Int16Array {
  const random = new Random(0, "texture");
  const values = new Float32Array(PERIOD * PERIOD);
  for (let at = 0; at < values.length; at++) values[at] = random.normal();
  return standardise(values);
}

function smoothTexture(radiusPx: number): Int16Array {
  const reach = Math.ceil(2.5 * radiusPx);
  const weights = Float32Array.from({ length: 2 * reach + 1 }, (_, tap) =>
    Math.exp(-0.5 * ((tap - reach) / radiusPx) ** 2),
  );
  return standardise(smoothAndTranspose(smoothRows(gaussianTexture(0), weights), weights));
}

function smoothRows(texture: Int16Array, weights: Float32Array): Float32Array {
  const values = new Float32Array(PERIOD * PERIOD);
  for (let row = 0; row < PERIOD; row++) {
    values.set(texture.subarray(row * STRIDE, row * STRIDE + PERIOD), row * PERIOD);
  }
  return smoothAndTranspose(values, weights);
}

function smoothAndTranspose(values: Float32Array, weights: Float32Array): Float32Array {
  const smooth = new Float32Array(values.length);
  const twice = new Float32Array(2 * PERIOD);
  const reach = weights.length >> 1;
  for (let row = 0; row < PERIOD; row++) {
    twice.set(values.subarray(row * PERIOD, (row + 1) * PERIOD));
    twice.copyWithin(PERIOD, 0, PERIOD);
    for (let column = 0; column < PERIOD; column++) {
      // The weights are the same on both sides of the middle one.
      let sum = weights[reach] * twice[column + reach];
      for (let tap = 0, left = column, right = column + 2 * reach; tap < reach; tap++) {
        sum += weights[tap] * (twice[left++] + twice[right--]);
      }
      smooth[column * PERIOD + row] = sum;
    }
  }
  return smooth;
}

function standardise(values: Float32Array): Int16Array {
  let sum = 0;
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    sum += values[at];
    squares += values[at] * values[at];
  }
  const mean = sum / values.length;
  const scale = SIGMA / Math.sqrt(squares / values.length - mean * mean);
  const texture = new Int16Array(PERIOD * STRIDE);
  for (let at = 0; at < values.length; at++) {
    const to = at + (at & -PERIOD);
    texture[to] = texture[to + PERIOD] = Math.round((values[at] - mean) * scale);
  }
  return texture;
}
