import { type Frame, type Machine, type Moment, sensorNoise } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { Grain } from "./grain.ts";
import { GREY, paddedWidth } from "./lighting.ts";
import { gaussianTexture, hashKey, SIGMA } from "./texture.ts";

/** Light that saturates a pixel whatever its noise, and is within the sensor's arithmetic. */
export const WHITEST = 500 * GREY;

/** Gains give light in fixed point, with this many bits after the point. */
const GAIN_BITS = 12;

/** From that to a 16-bit level, in which one grey level is 256. */
const TO_LEVEL = GAIN_BITS - Math.log2(256 / GREY);

/** Noise is drawn from this many Gaussian numbers. */
const DRAWS = 0x1000;

/** One exposure: when, and under which setting of the lamps. */
export type Take = Moment & { lamp: number };

/** Gives a row of light, in the units of a light field. */
export type RowSource = (row: number) => Uint16Array;

/** The shares of the profile's grain and noise that the light does not hold yet. */
export interface Roughness {
  grain: number;
  noise: number;
}

let draws: Int16Array | undefined;

/** Turns light into grey levels, adding the powder's grain and the sensor's shot and read noise. */
export class Sensor {
  readonly #machine: Machine;
  readonly #seed: number;
  readonly #grain: Grain;

  constructor(machine: Machine, seed: number) {
    this.#machine = machine;
    this.#seed = seed;
    this.#grain = new Grain(machine);
  }

  record(take: Take, lightOf: RowSource, roughness: Roughness): Frame {
    const { widthPx: width, heightPx: height } = this.#machine.camera;
    const { bits } = this.#machine.look.sensor;
    const { layer, attempt, phase, lamp } = take;
    const gains = this.#gains(roughness);
    const grainKey = this.#grainKey(take);
    const data = new Uint8Array(width * height);
    const samples = bits > 8 ? new Uint16Array(width * height) : undefined;
    const greys = new Uint16Array(paddedWidth(width) / 2);
    const levels = new Int32Array(paddedWidth(width) / 2);
    let state = 1 + hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    draws ??= gaussianDraws();
    for (let row = 0; row < height; row++) {
      const { buffer, byteOffset } = lightOf(row);
      const light = new Int32Array(buffer, byteOffset, levels.length);
      state = expose(light, this.#grain.row(grainKey, row), gains, draws, state, levels, greys);
      data.set(new Uint8Array(greys.buffer, 0, width), row * width);
      if (!samples) continue;
      const mask = (2 ** bits - 1) * 0x10001;
      for (let pair = 0; pair < levels.length; pair++) levels[pair] = (levels[pair] >>> (16 - bits)) & mask;
      samples.set(new Uint16Array(levels.buffer, 0, width), row * width);
    }
    return { layer, phase, attempt, lamp, image: { width, height, data }, ...(samples && { samples }) };
  }

  /** Puts the grain into a whole frame of light, for when something comes between the powder and the sensor. */
  addGrain(take: Take, light: Uint16Array): void {
    const gains = this.#gains({ grain: 1, noise: 0 });
    const key = this.#grainKey(take);
    for (let row = 0, at = 0; at < light.length; row++) {
      for (const grain of new Int16Array(this.#grain.row(key, row).buffer)) {
        const grainy = light[at] + ((gains[(light[at] / GREY) | 0] * grain) >> GAIN_BITS);
        light[at++] = Math.max(0, Math.min(WHITEST, grainy));
      }
    }
  }

  /** The laser does not move the powder, so both phases of a layer show the same grain. */
  #grainKey({ layer, attempt, lamp }: Take): number {
    return hashKey(new Random(this.#seed, "grain", layer, attempt, lamp));
  }

  /** For each grey level of light, the gain of the grain in the low 16 bits and of the noise in the high. */
  #gains(roughness: Roughness): Int32Array {
    const { powder, sensor } = this.#machine.look;
    const unit = GREY << GAIN_BITS;
    return new Int32Array(WHITEST / GREY + 1).map((_, grey) => {
      const grain = (roughness.grain * powder.grain * Math.min(grey + 0.5, 256)) / Grain.SIGMA;
      const noise = (roughness.noise * sensorNoise(sensor, grey + 0.5)) / SIGMA;
      return Math.round(unit * grain) | (Math.round(unit * noise) << 16);
    });
  }
}

/**
 * One row, two pixels to a number, into 16-bit `levels` and 8-bit `greys`. This touches every pixel of every
 * frame. The noise comes from a xorshift generator, whose `state` it takes and returns.
 */
function expose(
  light: Int32Array,
  grain: Int32Array,
  gains: Int32Array,
  noise: Int16Array,
  state: number,
  levels: Int32Array,
  greys: Uint16Array,
): number {
  let bits = state | 0;
  for (let pair = 0; pair < light.length; pair++) {
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    const lit = light[pair];
    const grains = grain[pair];
    let left = levelOf(lit & 0xffff, gains, (grains << 16) >> 16, noise[bits & 0xfff]);
    let right = levelOf(lit >>> 16, gains, grains >> 16, noise[bits >>> 20]);
    if ((left | right) >> 16 !== 0) {
      left = saturate(left);
      right = saturate(right);
    }
    levels[pair] = left | (right << 16);
    greys[pair] = (left >> 8) | (right & 0xff00);
  }
  return bits;
}

/** The extra half of a grey level makes the top 8 bits of the level the nearest grey. */
function levelOf(light: number, gains: Int32Array, grain: number, noise: number): number {
  const gain = gains[light >> 5];
  const rough = (Math.imul(gain & 0xffff, grain) + Math.imul(gain >> 16, noise)) | 0;
  return ((light << 3) + (rough >> TO_LEVEL) + 128) | 0;
}

/** Keeps a level between black and white, without a branch that sparkling metal would keep mispredicting. */
function saturate(level: number): number {
  return ((level & ~(level >> 31)) | ((0xffff - level) >> 31)) & 0xffff;
}

/** Evenly spaced quantiles of the Gaussian distribution. */
function gaussianDraws(): Int16Array {
  const sorted = gaussianTexture(0).toSorted();
  const step = sorted.length / DRAWS;
  return Int16Array.from({ length: DRAWS }, (_, at) => sorted[(at + 0.5) * step]);
}
