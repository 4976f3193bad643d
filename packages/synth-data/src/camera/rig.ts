import {
  bedToImage,
  type Calibration,
  cameraView,
  type GreyImage,
  gridOf,
  imageToBed,
  type Lamp,
  type Machine,
  Resampler,
} from "@bedtwin/scene";
import type { CameraCondition } from "./condition.ts";
import { type Beam, beamOf, GREY, lightField, paddedWidth } from "./lighting.ts";
import { POWDER, Reflectance } from "./reflectance.ts";
import { WHITEST } from "./sensor.ts";

const TILE_PX = 8;

/** What reaches the bed from elsewhere when its lamps are dead, as a share of their light. */
const STRAY_LIGHT = 0.03;

/** From a reflectance to what it multiplies light by, with 22 bits after the point. */
const GAIN = Math.ceil(2 ** 22 / POWDER);

/** One setting of the lamps, and the bed as it last looked under it. */
export interface Shot {
  beam: Beam;
  /** The share of the usual light that these lamps give. */
  power: number;
  /** The clean bed in that light. */
  readonly light: Uint16Array;
  reflectance: Reflectance;
}

/** The camera on its mount, and the lamps: all that stays the same from one frame to the next. */
export class Rig {
  readonly shots: Shot[];
  readonly #stated: Calibration;
  readonly #real: Calibration;
  readonly #lens: Resampler;
  readonly #tilesOfRuns: Int32Array;
  /** One row of the frame: the reflectance that it sees, and the light that comes back. */
  readonly #seen: Uint8Array;
  readonly #arriving: Uint16Array;
  #bump: Resampler | undefined;

  constructor(machine: Machine, { calibration: camera, lampPower }: CameraCondition) {
    const { look } = machine;
    const grid = gridOf(machine);
    this.#stated = machine.camera;
    this.#real = camera;
    this.#lens = cameraView(camera, grid);
    // Streaks and stale powder run on over the apron.
    const { tiles, reachPx } = this.#lens.tilesOfRuns(TILE_PX, look.chamber.apronMm / grid.mmPerPx);
    this.#tilesOfRuns = tiles;
    this.#seen = new Uint8Array(camera.widthPx);
    this.#arriving = new Uint16Array(paddedWidth(camera.widthPx));
    const marginPx = reachPx + Math.ceil((3 * look.sensor.blurMm) / grid.mmPerPx);
    const lamps = look.light.lamps.map((lamp, at) => ({ lamp, power: Math.max(STRAY_LIGHT, lampPower[at]) }));
    this.shots = (look.light.framePerLamp ? lamps.map((lamp) => [lamp]) : [lamps]).map((lit) => {
      const strongest = Math.max(...lit.map(({ power }) => power));
      let light: Uint16Array | undefined;
      return {
        beam: beamOf(lit.filter(({ power }) => power > strongest / 2).map(({ lamp }) => lamp)),
        power: lit.reduce((sum, { power }) => sum + power, 0) / lit.length,
        // A real background takes its place.
        get light() {
          return (light ??= lightOf({ ...machine, camera }, lit));
        },
        reflectance: new Reflectance(grid, TILE_PX, marginPx),
      };
    });
  }

  /** A real frame of the clean bed as a light field, moved and dimmed as the camera would see it now. */
  lightFrom({ width, height, data }: GreyImage, { power }: Shot): Uint16Array {
    const greys = this.#real === this.#stated ? data : (this.#bump ??= this.#bumpedView()).resample(data);
    const stride = paddedWidth(width);
    const light = new Uint16Array(stride * height);
    for (let row = 0; row < height; row++) {
      for (let at = 0; at < stride; at++) {
        light[row * stride + at] = greys[row * width + Math.min(at, width - 1)] * GREY * power + 0.5;
      }
    }
    return light;
  }

  /** The light that arrives in one row of the frame. The array is reused. */
  reflect(light: Uint16Array, { touched, values }: Reflectance, row: number): Uint16Array {
    const seen = this.#seen;
    const arriving = this.#arriving;
    const tiles = this.#tilesOfRuns;
    const runs = this.#lens.runsPerRow;
    const width = arriving.length;
    arriving.set(light.subarray(row * width, (row + 1) * width));
    for (let run = 0; run < runs; run++) {
      const first = run;
      while (run < runs && tiles[row * runs + run] >= 0 && touched[tiles[row * runs + run]] === 1) run++;
      if (run === first) continue;

      this.#lens.resampleRuns(values, row, first, run, seen, 0);
      const end = Math.min(seen.length, run * Resampler.RUN);
      dim(arriving, seen, first * Resampler.RUN, end);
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

function dim(light: Uint16Array, reflectance: Uint8Array, start: number, end: number): void {
  const whitest = WHITEST | 0;
  for (let at = start; at < end; at++) {
    const reflected = Math.imul(light[at], Math.imul(reflectance[at], GAIN) >> 8) >> 14;
    light[at] = reflected < whitest ? reflected : whitest;
  }
}

function lightOf(machine: Machine, lit: { lamp: Lamp; power: number }[]): Uint16Array {
  if (lit.every(({ power }) => power === 1)) {
    return lightField(
      machine,
      lit.map(({ lamp }) => lamp),
    );
  }
  const sum = new Uint16Array(paddedWidth(machine.camera.widthPx) * machine.camera.heightPx);
  for (const { lamp, power } of lit) {
    const light = lightField(machine, [lamp]);
    for (let at = 0; at < sum.length; at++) sum[at] += (light[at] * power) / lit.length + 0.5;
  }
  return sum;
}
