import { type Frame, type Machine, type Moment, sensorNoise } from "@bedtwin/scene";
import { Random } from "../random.ts";
import {
  CELL_QUADS,
  CELL_ROWS,
  GRAIN_QUADS,
  GRAIN_SIGMA,
  grainTable,
  placeGrain,
  ROW_QUADS,
} from "./grain.ts";
import { GREY, paddedWidth } from "./lighting.ts";
import { toQuads } from "./quads.ts";
import { saturating } from "./saturating.ts";
import { gaussianTexture, hashKey, SIGMA } from "./texture.ts";

/** Light that saturates a pixel whatever its noise, and is within the sensor's arithmetic. */
export const WHITEST = 500 * GREY;

/** A level is light with its grain and noise, counted from this so that it is never negative. */
const BLACK = 0x8000;

/** Levels from black to white take this many bits, of which a grey is the top 8. */
const LEVEL_BITS = 8 + Math.log2(GREY);

/** Noise is drawn from this many quads of Gaussian numbers, on the same scale as the grain. */
const DRAWS = 0x1000;

/** The compiler folds a constant into a loop only if it is not imported. */
const CELL = CELL_QUADS;

/** Grain and noise together stay within this many standard deviations. */
const FURTHEST = 7;

/** The most that they can add or take away, in steps of light, before their sum overflows its pixel. */
const REACH = 0x8000 / GRAIN_SIGMA;

/** One exposure: when, and under which setting of the lamps. */
export type Take = Moment & { lamp: number };

/** Gives a row of light, in the units of a light field. */
export type RowSource = (row: number) => Uint16Array;

/** The shares of the profile's grain and noise that the light does not hold yet. */
export interface Roughness {
  grain: number;
  noise: number;
}

// As constants, these arrays have their addresses and lengths compiled in. First, three views of the row in hand.
const QUADS = new BigUint64Array(0x1000 + CELL_QUADS);
const PAIRS = new Int32Array(QUADS.buffer);
const LEVELS = new Uint16Array(QUADS.buffer);
/** The row as greys, which may be beyond white. */
const GREYS = new BigUint64Array(QUADS.length);
const GRAINS = new BigUint64Array(GRAIN_QUADS);
let loadedGrain: BigUint64Array | undefined;
const PLACES = new Int32Array((2 * QUADS.length) / CELL_QUADS);
const NOISES = new BigUint64Array(DRAWS);
/** For each grey level of light, the standard deviations of grain and of noise in steps, as the halves of one number. */
const GAINS = new BigUint64Array(0x200);
/** The step, in the units of a light field, and what brings a quad of steps to levels. */
const SCALE = new BigUint64Array(2);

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
    const data = new Uint8Array(width * height);
    const samples = bits > 8 ? new Uint16Array(width * height) : undefined;
    const greyRow = new Uint16Array(GREYS.buffer, 0, width);
    const greys = saturating(data);
    this.#exposeRows(take, lightOf, roughness, (row) => {
      greys.set(greyRow, row * width);
      if (samples) writeSamples(samples.subarray(row * width, (row + 1) * width), bits);
    });
    return { layer, phase, attempt, lamp, image: { width, height, data }, ...(samples && { samples }) };
  }

  /** Puts the grain into a whole frame of light, for when something comes between the powder and the sensor. */
  addGrain(take: Take, light: Uint16Array): void {
    const width = paddedWidth(this.#machine.camera.widthPx);
    const lightOf: RowSource = (row) => light.subarray(row * width, (row + 1) * width);
    this.#exposeRows(take, lightOf, { grain: 1, noise: 0 }, (row) => {
      for (let at = 0; at < width; at++) {
        light[row * width + at] = Math.max(0, Math.min(WHITEST, LEVELS[at] - BLACK - GREY / 2));
      }
    });
  }

  /** Calls `read` whenever a row is ready in `LEVELS` and `GREYS`. */
  #exposeRows(take: Take, lightOf: RowSource, roughness: Roughness, read: (row: number) => void): void {
    const { widthPx, heightPx } = this.#machine.camera;
    const { layer, attempt, phase, lamp } = take;
    this.#setGains(roughness);
    const grain = grainTable(this.#machine);
    if (grain !== loadedGrain) GRAINS.set((loadedGrain = grain));
    if (NOISES[0] === 0n) NOISES.set(gaussianDraws());
    const cells = Math.ceil(widthPx / (4 * CELL_QUADS));
    // The laser does not move the powder, so both phases of a layer show the same grain.
    const grainKey = hashKey(new Random(this.#seed, "grain", layer, attempt, lamp));
    let state = hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    for (let row = 0; row < heightPx; row++) {
      LEVELS.set(lightOf(row));
      if (row % CELL_ROWS === 0) placeGrain(grainKey, row / CELL_ROWS, PLACES.subarray(0, 2 * cells));
      state = expose(cells, (row % CELL_ROWS) * ROW_QUADS, state);
      read(row);
    }
  }

  #setGains(roughness: Roughness): void {
    const { powder, sensor } = this.#machine.look;
    const grainAt = (grey: number): number => GREY * roughness.grain * powder.grain * Math.min(grey, 256);
    const noiseAt = (grey: number): number => GREY * roughness.noise * sensorNoise(sensor, grey);
    const roughest = FURTHEST * Math.hypot(grainAt(WHITEST / GREY), noiseAt(WHITEST / GREY));
    const step = Math.max(1, Math.ceil(roughest / REACH));
    SCALE[0] = BigInt(step);
    // The extra half of a grey makes the top 8 bits of a level the nearest grey.
    SCALE[1] = BigInt(BLACK + GREY / 2 - step * REACH + (step >> 1)) * 0x0001_0001_0001_0001n;
    const gains = new Int32Array(GAINS.buffer);
    for (let grey = 0; grey <= WHITEST / GREY; grey++) {
      gains[2 * grey] = Math.round(grainAt(grey + 0.5) / step);
      gains[2 * grey + 1] = Math.round(noiseAt(grey + 0.5) / step);
    }
  }
}

/**
 * Turns a row of light into levels, in place, and into greys. This touches every pixel of every frame, so it works
 * on quads, whose pixels share the gains of their mean light. The row's grain lies `down` quads after the places
 * of its band. Noise is picked by a linear congruential generator, whose `state` it takes and returns.
 */
function expose(cells: number, down: number, state: number): number {
  // The compiler sees that an array is constant within nested loops only if it has a local name.
  const quads = QUADS;
  const pairs = PAIRS;
  const greys = GREYS;
  const places = PLACES;
  const grains = GRAINS;
  const noises = NOISES;
  const gains = GAINS;
  const step = SCALE[0];
  const offset = SCALE[1];
  let random = state | 0;
  for (let cell = 0; cell < cells; cell++) {
    // The masks change nothing, but tell the compiler that no sum below can overflow.
    const start = (cell * CELL) & 0xfff;
    const first = (places[2 * cell] + down) & 0xffff;
    const second = (places[2 * cell + 1] + down) & 0xffff;
    for (let quad = 0; quad < CELL; quad++) {
      const at = start + quad;
      // Multiplying sums the halves of a pair into the upper one.
      const gain = gains[Math.imul(pairs[2 * at] + pairs[2 * at + 1], 0x10001) >>> 23];
      random = (Math.imul(random, 0x2c9277b5) + 0x3c6ef35f) | 0;
      const grain = (gain & 0xffffn) * (grains[first + quad] + grains[second + quad]);
      const noise = (gain >> 32n) * noises[random >>> 20];
      const steps =
        (BigInt.asUintN(64, grain + noise + 0x8000_8000_8000_8000n) >> 4n) & 0x0fff_0fff_0fff_0fffn;
      const levels = BigInt.asUintN(64, quads[at] + steps * step + offset);
      quads[at] = levels;
      const aboveBlack = (levels >> 15n) & 0x0001_0001_0001_0001n;
      greys[at] = (levels >> 5n) & (aboveBlack * 0x3ffn);
    }
  }
  return random;
}

/** The top bits of a level are repeated below it, so that white is white at any depth. */
function writeSamples(samples: Uint16Array, bits: number): void {
  for (let at = 0; at < samples.length; at++) {
    const level = Math.max(0, Math.min((1 << LEVEL_BITS) - 1, LEVELS[at] - BLACK));
    samples[at] = ((level << LEVEL_BITS) | level) >> (2 * LEVEL_BITS - bits);
  }
}

/** Each pixel of a quad goes through the Gaussian quantiles by a stride of its own, which leaves them uncorrelated. */
function gaussianDraws(): BigUint64Array {
  const sorted = gaussianTexture(0).toSorted();
  const strides = [1, 1487, 3425, 1647];
  return toQuads(DRAWS, (quad, pixel) => {
    const rank = (quad * strides[pixel] + (pixel * DRAWS) / 4) % DRAWS;
    return (sorted[((rank + 0.5) * sorted.length) / DRAWS] * GRAIN_SIGMA) / SIGMA;
  });
}
