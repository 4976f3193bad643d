import {
  bedToImage,
  type Calibration,
  cameraView,
  type GreyImage,
  type Grid,
  gridOf,
  imageToBed,
  type Lamp,
  type Machine,
  Resampler,
  SpanReader,
} from "@bedtwin/scene";
import { chamberMask } from "./chamber/chamber.ts";
import type { CameraCondition } from "./condition.ts";
import { type Beam, beamOf, GREY, lightField, paddedWidth } from "./lighting.ts";
import { keepLast } from "./memoise-last.ts";
import { POWDER, Reflectance } from "./reflectance.ts";
import { WHITEST } from "./sensor.ts";

const TILE_PX = 4;

/** What reaches the bed from elsewhere when its lamps are dead, as a share of their light. */
const STRAY_LIGHT = 0.03;

/** From a reflectance to what it multiplies light by, with 22 bits after the point. */
const GAIN = Math.ceil(2 ** 22 / POWDER);

const FOUR_OF_POWDER = POWDER * 0x01010101;

// One row of a frame: the reflectance that it sees, and the light that comes back. Constant arrays are the quickest.
const SEEN = new Uint8Array(0x4000);
const SEEN_FOURS = new Int32Array(SEEN.buffer);
const ARRIVING = new Int32Array(SEEN.length / 2);

const keptLightOf = keepLast(lightOf);

const lensOf = keepLast((camera: Calibration, grid: Grid, apronMm: number) => {
  const lens = cameraView(camera, grid);
  // Streaks and stale powder run on over the apron.
  return { lens, ...lens.tilesOfRuns(TILE_PX, apronMm / grid.mmPerPx) };
});

/** One setting of the lamps, and the bed as it last looked under it. */
export interface LampSetting {
  beam: Beam;
  /** The share of the usual light that these lamps give. */
  power: number;
  /** The clean bed in that light. */
  readonly light: Uint16Array;
  reflectance: Reflectance;
}

/** The camera on its mount, and the lamps: all that stays the same from one frame to the next. */
export class CameraRig {
  readonly shots: LampSetting[];
  readonly #stated: Calibration;
  readonly #real: Calibration;
  readonly #lens: Resampler;
  readonly #tilesOfRuns: Int32Array;
  /** The part of {@link ARRIVING} that a row fills. */
  readonly #arriving: Uint16Array;
  /** For each row of the frame, the start and end of each run that shows the chamber. */
  readonly #chamber: number[][];
  #bump: Resampler | undefined;

  constructor(machine: Machine, { calibration: camera, lampPower }: CameraCondition) {
    const { look } = machine;
    const grid = gridOf(machine);
    this.#stated = machine.camera;
    this.#real = camera;
    const { lens, tiles, reachPx } = lensOf(camera, grid, look.chamber.apronMm);
    this.#lens = lens;
    this.#tilesOfRuns = tiles;
    this.#arriving = new Uint16Array(ARRIVING.buffer, 0, paddedWidth(camera.widthPx));
    this.#chamber = Array.from({ length: camera.heightPx }, () => []);
    for (const run = new SpanReader(chamberMask({ ...machine, camera })); run.next();) {
      this.#chamber[run.row].push(run.start, run.end);
    }
    const marginPx = reachPx.map((reach) => reach + Math.ceil((3 * look.sensor.blurMm) / grid.mmPerPx));
    const lamps = look.light.lamps.map((lamp, at) => ({ lamp, power: Math.max(STRAY_LIGHT, lampPower[at]) }));
    this.shots = (look.light.framePerLamp ? lamps.map((lamp) => [lamp]) : [lamps]).map((lit) => {
      const strongest = Math.max(...lit.map(({ power }) => power));
      let light: Uint16Array | undefined;
      return {
        beam: beamOf(lit.filter(({ power }) => power > strongest / 2).map(({ lamp }) => lamp)),
        power: lit.reduce((sum, { power }) => sum + power, 0) / lit.length,
        // A real background takes its place.
        get light() {
          return (light ??= keptLightOf({ ...machine, camera }, lit));
        },
        reflectance: new Reflectance(grid, TILE_PX, marginPx),
      };
    });
  }

  /** A real frame of the clean bed as a light field, moved and dimmed as the camera would see it now. */
  lightFrom({ width, height, data }: GreyImage, { power }: LampSetting): Uint16Array {
    const greys = this.#real === this.#stated ? data : (this.#bump ??= this.#bumpedView()).resample(data);
    const stride = paddedWidth(width);
    const light = new Uint16Array(stride * height);
    for (let row = 0; row < height; row++) {
      for (let at = 0; at < stride; at++) {
        const grey = greys[row * width + Math.min(at, width - 1)];
        light[row * stride + at] = Math.min(WHITEST, grey * GREY * power + 0.5);
      }
    }
    return light;
  }

  /** The light that arrives in one row of the frame. The array is reused. */
  reflect(light: Uint16Array, { touched, values }: Reflectance, row: number): Uint16Array {
    const arriving = this.#arriving;
    const tiles = this.#tilesOfRuns;
    const runs = this.#lens.runsPerRow;
    const width = arriving.length;
    const first = row * runs;
    arriving.set(light.subarray(row * width, (row + 1) * width));
    for (let end = 0; end < runs;) {
      const start = skipRuns(tiles, touched, 0, first + end, first + runs) - first;
      end = skipRuns(tiles, touched, 1, first + start, first + runs) - first;
      if (start === end) break;
      this.#lens.resampleRuns(values, row, start, end, SEEN, 0);
      const left = start * Resampler.RUN;
      const right = Math.min(width, end * Resampler.RUN);
      spareChamber(this.#chamber[row], left, right);
      dim(left, right);
    }
    return arriving;
  }

  #bumpedView(): Resampler {
    const size = { width: this.#real.widthPx, height: this.#real.heightPx };
    const [toBed, toImage] = [imageToBed(this.#real), bedToImage(this.#stated)];
    return new Resampler(size, size, (x, y, out) => {
      toBed(x, y, out);
      toImage(out[0], out[1], out);
    });
  }
}

/** The first run from `start` on whose tile is not in this `state`. A run that misses the bed is untouched. */
function skipRuns(tiles: Int32Array, touched: Uint8Array, state: number, start: number, end: number): number {
  let run = start;
  for (; run < end; run++) {
    const tile = tiles[run];
    if ((tile < 0 ? 0 : touched[tile]) !== state) break;
  }
  return run;
}

/** Nothing on the bed changes the light from the chamber. */
function spareChamber(runs: number[], left: number, right: number): void {
  for (let at = 0; at < runs.length; at += 2) {
    for (let column = Math.max(left, runs[at]), end = Math.min(right, runs[at + 1]); column < end; column++)
      SEEN[column] = POWDER;
  }
}

/** Multiplies the arriving light by the reflectance seen, between two columns that are multiples of four. */
function dim(start: number, end: number): void {
  const whitest = WHITEST | 0;
  for (let four = start >> 2, last = end >> 2; four < last; four++) {
    const at = four & 0xfff;
    const seen = SEEN_FOURS[at];
    if (seen === FOUR_OF_POWDER) continue;
    ARRIVING[2 * at] = dimPair(ARRIVING[2 * at], seen, whitest);
    ARRIVING[2 * at + 1] = dimPair(ARRIVING[2 * at + 1], seen >> 16, whitest);
  }
}

function dimPair(lights: number, seen: number, whitest: number): number {
  const left = Math.imul(lights & 0xffff, Math.imul(seen & 0xff, GAIN) >> 8) >> 14;
  const right = Math.imul(lights >>> 16, Math.imul((seen >> 8) & 0xff, GAIN) >> 8) >> 14;
  return (left < whitest ? left : whitest) | ((right < whitest ? right : whitest) << 16);
}

function lightOf(machine: Machine, lit: { lamp: Lamp; power: number }[]): Uint16Array {
  const lampsAt = (power: number): Lamp[] => lit.flatMap((one) => (one.power === power ? one.lamp : []));
  if (lit.every(({ power }) => power === 1)) return lightField(machine, lampsAt(1));
  const sum = new Uint16Array(paddedWidth(machine.camera.widthPx) * machine.camera.heightPx);
  for (const power of new Set(lit.map((one) => one.power))) {
    const lamps = lampsAt(power);
    addLight(sum, lightField(machine, lamps), (power * lamps.length) / lit.length);
  }
  return sum;
}

function addLight(sum: Uint16Array, light: Uint16Array, share: number): void {
  const whitest = WHITEST | 0;
  for (let at = 0; at < sum.length; at++)
    sum[at] = Math.min(whitest, (sum[at] + light[at] * share + 0.5) | 0);
}
