import { type Frame, type Machine, type Moment, sensorNoise } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { CELL, placeGrain } from "./grain.ts";
import { asWords, Kernel, rounded } from "./kernel.ts";
import type { RowSource } from "./lens.ts";
import { GREY, paddedWidth, rawMmPerPx } from "./lighting.ts";
import { gaussianTexture, hashKey, PERIOD, SIGMA, STRIDE } from "./texture.ts";

/** One exposure: when, and under which setting of the lamps. */
export type Take = Moment & { lamp: number };

/** The shares of the profile's grain and noise that the light does not hold yet. */
export interface Roughness {
  grain: number;
  noise: number;
}

/** One standard deviation of the sum of two textures. */
const SUM_SIGMA = SIGMA * Math.SQRT2;

/** One grey level, in a 16-bit sample. */
const LEVEL = 256;

/** Eight pixels' noise is the sum of two stretches of white texture, from places that 32 random bits choose. */
const drawNoise = (bits: string): string => `
  (v128.load (i32.add (local.get $white) (i32.add
    (i32.shl (i32.and ${bits} (i32.const 0xff00)) (i32.const ${Math.log2(STRIDE / 128)}))
    (i32.shl (i32.and ${bits} (i32.const 0xff)) (i32.const 1)))))`;

const xorshift = (direction: string, by: number): string =>
  `(local.set $state (i32.xor (local.get $state) (i32.${direction} (local.get $state) (i32.const ${by}))))`;

const startMosaic = (name: string, offset: number): string => `
  (local.set $${name} (i32.add (local.get $texture) (i32.and
    (i32.add (i32.load offset=${offset} (local.get $places)) (local.get $down))
    (i32.const ${2 * PERIOD * STRIDE - 1}))))`;

const floats = (name: string, half: string, sign: string): string =>
  `(f32x4.convert_i32x4_s (i32x4.extend_${half}_i16x8_${sign} (local.get $${name})))`;

const times = (vector: string, factor: string): string =>
  `(f32x4.mul ${vector} (f32x4.splat (local.get $${factor})))`;

/** Four pixels: (light × (1 + grain) + noise × √(read + shot × light)) × scale + lift. */
const samples = (half: string): string =>
  rounded(
    `(f32x4.add (f32x4.splat (local.get $lift)) ${times(
      `(f32x4.add
      (f32x4.mul
        (local.tee $lit ${floats("lights", half, "u")})
        (f32x4.add (f32x4.splat (f32.const 1)) ${times(floats("grains", half, "s"), "grain")}))
      (f32x4.mul
        ${floats("noises", half, "s")}
        (f32x4.sqrt (f32x4.add (f32x4.splat (local.get $read)) ${times("(local.get $lit)", "shot")}))))`,
      "scale",
    )})`,
  );

const expose = (at: number): string => `
  ${xorshift("shl", 13)} ${xorshift("shr_u", 17)} ${xorshift("shl", 5)}
  (local.set $noises (i16x8.add
    ${drawNoise("(local.get $state)")}
    ${drawNoise("(i32.shr_u (local.get $state) (i32.const 16))")}))
  (local.set $grains (i16x8.add
    (v128.load offset=${2 * at} (local.get $first))
    (v128.load offset=${2 * at} (local.get $second))))
  (local.set $lights (v128.load offset=${2 * at} (local.get $row)))
  (local.set $levels (i16x8.narrow_i32x4_u ${samples("low")} ${samples("high")}))
  (v128.store offset=${2 * at} (local.get $row) (i16x8.shr_u (local.get $levels) (local.get $drop)))
  (local.set $levels (i16x8.shr_u (local.get $levels) (i32.const 8)))
  (v128.store64_lane offset=${at} 0 (local.get $greys) (i8x16.narrow_i16x8_u (local.get $levels) (local.get $levels)))`;

/**
 * Turns one row of light into samples, in place, and writes their top 8 bits as greys. Narrowing to 16 bits
 * saturates them. It takes and returns the state of the noise's generator.
 */
const kernel = new Kernel(`
  (param $row i32) (param $greys i32) (param $cells i32) (param $places i32) (param $down i32)
  (param $texture i32) (param $white i32) (param $state i32) (param $drop i32)
  (param $grain f32) (param $read f32) (param $shot f32) (param $scale f32) (param $lift f32) (result i32)
  (local $first i32) (local $second i32)
  (local $lights v128) (local $grains v128) (local $noises v128) (local $lit v128) (local $levels v128)
  (loop $each_cell
    ${startMosaic("first", 0)}
    ${startMosaic("second", 4)}
    ${Array.from({ length: CELL.columns / 8 }, (_, eight) => expose(8 * eight)).join("")}
    (local.set $row (i32.add (local.get $row) (i32.const ${2 * CELL.columns})))
    (local.set $greys (i32.add (local.get $greys) (i32.const ${CELL.columns})))
    (local.set $places (i32.add (local.get $places) (i32.const 8)))
    (br_if $each_cell (local.tee $cells (i32.sub (local.get $cells) (i32.const 1)))))
  (local.get $state)`);

/** From light to a sample: times `scale`, plus `lift`, without the lowest `drop` bits. */
interface Conversion {
  scale: number;
  lift: number;
  drop: number;
}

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
    const data = new Uint8Array(width * height);
    const deep = bits > 8 ? new Uint16Array(width * height) : undefined;
    // The extra half of a grey level makes a sample's top 8 bits the nearest grey.
    const conversion = { scale: LEVEL / GREY, lift: LEVEL / 2, drop: 16 - bits };
    this.#scan(take, lightOf, roughness, conversion, (row, levels, greys) => {
      data.set(greys, row * width);
      deep?.set(levels.subarray(0, width), row * width);
    });
    return { ...take, image: { width, height, data }, ...(deep && { samples: deep }) };
  }

  /** A whole frame of light that holds the grain, for when something comes between the powder and the sensor. */
  gather(take: Take, lightOf: RowSource, grain: number): Uint16Array {
    const { widthPx, heightPx } = this.#machine.camera;
    const light = new Uint16Array(paddedWidth(widthPx) * heightPx);
    this.#scan(take, lightOf, { grain, noise: 0 }, { scale: 1, lift: 0, drop: 0 }, (row, levels) =>
      light.set(levels, row * levels.length),
    );
    return light;
  }

  #scan(
    { layer, attempt, phase, lamp }: Take,
    lightOf: RowSource,
    roughness: Roughness,
    { scale, lift, drop }: Conversion,
    keep: (row: number, levels: Uint16Array, greys: Uint8Array) => void,
  ): void {
    const { camera, look } = this.#machine;
    const cells = Math.ceil(camera.widthPx / CELL.columns);
    const memory = kernel.load({
      row: 2 * paddedWidth(camera.widthPx),
      greys: camera.widthPx,
      places: 8 * cells,
      texture: gaussianTexture(look.powder.grainMm / rawMmPerPx(this.#machine)),
      white: gaussianTexture(0),
    });
    const levels = asWords(memory.row);
    const places = new Int32Array(memory.places.buffer, memory.places.byteOffset, 2 * cells);
    const grain = (roughness.grain * look.powder.grain) / SUM_SIGMA;
    const varianceAt = (light: number): number =>
      ((roughness.noise * GREY * sensorNoise(look.sensor, light / GREY)) / SUM_SIGMA) ** 2;
    const [read, shot] = [varianceAt(0), varianceAt(1) - varianceAt(0)];
    // The laser does not move the powder, so both phases of a layer show the same grain.
    const grainKey = hashKey(new Random(this.#seed, "grain", layer, attempt, lamp));
    let state = 1 + hashKey(new Random(this.#seed, "noise", layer, attempt, phase, lamp));
    for (let row = 0; row < camera.heightPx; row++) {
      if (row % CELL.rows === 0) placeGrain(grainKey, row / CELL.rows, places);
      levels.set(lightOf(row));
      state = kernel.run(
        levels.byteOffset,
        memory.greys.byteOffset,
        cells,
        places.byteOffset,
        2 * STRIDE * (row % CELL.rows),
        memory.texture.byteOffset,
        memory.white.byteOffset,
        state,
        drop,
        grain,
        read,
        shot,
        scale,
        lift,
      );
      keep(row, levels, memory.greys);
    }
  }
}
