import { type GreyImage, type Machine, type Moment, sensorNoise } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { Grain } from "./grain.ts";
import { GREY } from "./lighting.ts";
import { gaussianTexture, hashKey, SIGMA } from "./texture.ts";

/** Light that saturates a pixel whatever its noise, and is within the sensor's arithmetic. */
export const WHITEST = 500 * GREY;

/** Gains are fixed-point numbers with this many bits after the point. */
const GAIN_BITS = 12;

/** Grain and noise can take a pixel's charge this far below black, and three times as far above it. */
const UNDERSHOOT = 0x4000;

/** Noise is drawn from this many Gaussian numbers. */
const DRAWS = 0x1000;

/** Gives a row of light, in the units of a light field, two pixels to a number. */
export type RowSource = (row: number) => Int32Array;

let draws: Int16Array | undefined;
let levels: Uint8Array | undefined;

/** Turns light into grey levels, adding the powder's grain and the sensor's shot and read noise. */
export class Sensor {
  readonly #seed: number;
  readonly #width: number;
  readonly #height: number;
  readonly #grain: Grain;
  /** For each grey level of light, the gain of the grain in the low 16 bits and of the noise in the high. */
  readonly #gains = new Int32Array(WHITEST / GREY + 1);

  constructor(machine: Machine, seed: number) {
    const { powder, sensor } = machine.look;
    this.#seed = seed;
    this.#width = machine.camera.widthPx;
    this.#height = machine.camera.heightPx;
    this.#grain = new Grain(machine);
    const unit = GREY << GAIN_BITS;
    for (let grey = 0; grey < this.#gains.length; grey++) {
      const grain = Math.round((unit * powder.grain * Math.min(grey + 0.5, 256)) / Grain.SIGMA);
      this.#gains[grey] = grain | (Math.round((unit * sensorNoise(sensor, grey + 0.5)) / SIGMA) << 16);
    }
  }

  record({ layer, attempt, phase }: Moment, lamp: number, lightOf: RowSource): GreyImage {
    const width = this.#width;
    const height = this.#height;
    const data = new Uint8Array(width * height);
    // The laser does not move the powder, so both phases of a layer show the same grain.
    const grainKey = hashKey(new Random(this.#seed, "grain", layer, attempt, lamp));
    let state = 1 + hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    draws ??= gaussianDraws();
    levels ??= levelTable();
    for (let row = 0; row < height; row++) {
      const pixels = data.subarray(row * width, (row + 1) * width);
      state = expose(lightOf(row), this.#grain.row(grainKey, row), this.#gains, draws, levels, state, pixels);
    }
    return { width, height, data };
  }
}

/** One row. Its noise comes from a xorshift generator, whose `state` it takes and returns. */
function expose(
  light: Int32Array,
  grain: Int32Array,
  gains: Int32Array,
  noise: Int16Array,
  levelOf: Uint8Array,
  state: number,
  pixels: Uint8Array,
): number {
  const offset = (UNDERSHOOT << GAIN_BITS) + (1 << (GAIN_BITS - 1));
  let bits = state | 0;
  for (let pair = 0, at = 0; at < pixels.length; pair = (pair + 1) | 0, at = (at + 2) | 0) {
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    const lit = light[pair];
    const grains = grain[pair];
    const left = gains[(lit & 0xffff) >> 5];
    const right = gains[lit >>> 21];
    const first = Math.imul(left & 0xffff, (grains << 16) >> 16) + Math.imul(left >> 16, noise[bits & 0xfff]);
    const second = Math.imul(right & 0xffff, grains >> 16) + Math.imul(right >> 16, noise[bits >>> 20]);
    pixels[at] = levelOf[((lit & 0xffff) + ((first + offset) >> GAIN_BITS)) | 0];
    pixels[(at + 1) | 0] = levelOf[((lit >>> 16) + ((second + offset) >> GAIN_BITS)) | 0];
  }
  return bits;
}

/** Evenly spaced quantiles of the Gaussian distribution. */
function gaussianDraws(): Int16Array {
  const sorted = gaussianTexture(0).toSorted();
  const step = sorted.length / DRAWS;
  return Int16Array.from({ length: DRAWS }, (_, at) => sorted[(at + 0.5) * step]);
}

/** From a charge to its grey level, between black and white. */
function levelTable(): Uint8Array {
  return new Uint8Array(4 * UNDERSHOOT).map((_, charge) =>
    Math.max(0, Math.min(255, Math.round((charge - UNDERSHOOT) / GREY))),
  );
}
