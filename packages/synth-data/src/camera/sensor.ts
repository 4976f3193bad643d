import { type Frame, type Machine, type Moment, sensorNoise } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { GRAIN, spreadGrain } from "./grain.ts";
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

// One row, two pixels to a number, and its tables. As constants, their addresses and lengths are compiled in.
const grains = GRAIN.row;
const lights = new Int32Array(grains.length);
const greys = new Uint16Array(grains.length);
const draws = new Int16Array(DRAWS);
/** For each grey level of light. */
const grainGains = new Int32Array(0x800);
const noiseGains = new Int32Array(0x800);

/** Turns light into grey levels, adding the powder's grain and the sensor's shot and read noise. */
export class Sensor {
  readonly #machine: Machine;
  readonly #seed: number;

  constructor(machine: Machine, seed: number) {
    this.#machine = machine;
    this.#seed = seed;
  }

  record(take: Take, lightOf: RowSource, roughness: Roughness): Frame {
    const { widthPx: width, heightPx: height } = this.#machine.camera;
    const { bits } = this.#machine.look.sensor;
    const { layer, attempt, phase, lamp } = take;
    this.#setGains(roughness);
    const renewGrain = this.#grainOf(take);
    const data = new Uint8Array(width * height);
    const samples = bits > 8 ? new Uint16Array(width * height) : undefined;
    const pairs = paddedWidth(width) / 2;
    const levels = new Uint16Array(lights.buffer);
    const greyRow = new Uint8Array(greys.buffer, 0, width);
    let state = 1 + hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    if (draws[0] === 0) draws.set(gaussianDraws());
    for (let row = 0; row < height; row++) {
      levels.set(lightOf(row).subarray(0, 2 * pairs));
      renewGrain(row);
      state = expose(pairs, state);
      data.set(greyRow, row * width);
      if (samples) for (let at = 0; at < width; at++) samples[row * width + at] = levels[at] >> (16 - bits);
    }
    return { layer, phase, attempt, lamp, image: { width, height, data }, ...(samples && { samples }) };
  }

  /** Puts the grain into a whole frame of light, for when something comes between the powder and the sensor. */
  addGrain(take: Take, light: Uint16Array): void {
    this.#setGains({ grain: 1, noise: 0 });
    const renewGrain = this.#grainOf(take);
    const grainRow = new Int16Array(grains.buffer, 0, paddedWidth(this.#machine.camera.widthPx));
    for (let row = 0, at = 0; at < light.length; row++) {
      renewGrain(row);
      for (const grain of grainRow) {
        const grainy = light[at] + ((grainGains[(light[at] / GREY) | 0] * grain) >> GAIN_BITS);
        light[at++] = Math.max(0, Math.min(WHITEST, grainy));
      }
    }
  }

  /** The laser does not move the powder, so both phases of a layer show the same grain. */
  #grainOf({ layer, attempt, lamp }: Take): (row: number) => void {
    return spreadGrain(this.#machine, hashKey(new Random(this.#seed, "grain", layer, attempt, lamp)));
  }

  #setGains(roughness: Roughness): void {
    const { powder, sensor } = this.#machine.look;
    const unit = GREY << GAIN_BITS;
    for (let grey = 0; grey <= WHITEST / GREY; grey++) {
      grainGains[grey] =
        (unit * roughness.grain * powder.grain * Math.min(grey + 0.5, 256)) / GRAIN.sigma + 0.5;
      noiseGains[grey] = (unit * roughness.noise * sensorNoise(sensor, grey + 0.5)) / SIGMA + 0.5;
    }
  }
}

/**
 * Turns a row of `lights` into 16-bit levels, in place, and into 8-bit `greys`. This touches every pixel of
 * every frame. The noise comes from a xorshift generator, whose `state` it takes and returns.
 */
function expose(pairs: number, state: number): number {
  let bits = state | 0;
  for (let pair = 0, end = pairs | 0; pair < end; pair++) {
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    const lit = lights[pair];
    const grain = grains[pair];
    let left = levelOf(lit & 0xffff, (grain << 16) >> 16, draws[bits & 0xfff]);
    let right = levelOf(lit >>> 16, grain >> 16, draws[bits >>> 20]);
    if ((left | right) >> 16 !== 0) {
      left = saturate(left);
      right = saturate(right);
    }
    lights[pair] = left | (right << 16);
    greys[pair] = (left >> 8) | (right & 0xff00);
  }
  return bits;
}

/** The extra half of a grey level makes the top 8 bits of the level the nearest grey. */
function levelOf(light: number, grain: number, noise: number): number {
  const rough = (Math.imul(grainGains[light >> 5], grain) + Math.imul(noiseGains[light >> 5], noise)) | 0;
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
