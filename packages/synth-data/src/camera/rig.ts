import {
  bedToImage,
  type Calibration,
  type GreyImage,
  gridOf,
  imageToBed,
  type Lamp,
  type Machine,
  Resampler,
} from "@bedtwin/scene";
import type { CameraCondition } from "./condition.ts";
import { Lens } from "./lens.ts";
import { type Beam, beamOf, GREY, lightField, paddedWidth } from "./lighting.ts";
import { Reflectance } from "./reflectance.ts";

const TILE_PX = 8;

/** What reaches the bed from elsewhere when its lamps are dead, as a share of their light. */
const STRAY_LIGHT = 0.03;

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
  readonly lens: Lens;
  readonly #stated: Calibration;
  readonly #real: Calibration;
  #bump: Resampler | undefined;

  constructor(machine: Machine, { calibration: camera, lampPower }: CameraCondition) {
    const { look } = machine;
    const grid = gridOf(machine);
    this.#stated = machine.camera;
    this.#real = camera;
    this.lens = new Lens(camera, grid, TILE_PX, look.chamber.apronMm / grid.mmPerPx);
    const marginPx = this.lens.reachPx + Math.ceil((3 * look.sensor.blurMm) / grid.mmPerPx);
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

  #bumpedView(): Resampler {
    const size = { width: this.#real.widthPx, height: this.#real.heightPx };
    const [toBed, toImage] = [imageToBed(this.#real), bedToImage(this.#stated)];
    return new Resampler(size, size, (x, y, out) => {
      toBed(x, y, out);
      toImage(out[0], out[1], out);
    });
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
