import {
  bender,
  type Calibration,
  type Frame,
  imageToBed,
  type Machine,
  radians,
  rawMmPerPx,
  straightener,
} from "@bedtwin/scene";
import { Random } from "../random.ts";
import { BOLT_INSET_MM, BOLT_RADIUS_MM } from "./blemishes.ts";
import { ease, lightField, paddedWidth } from "./lighting.ts";
import { Sensor } from "./sensor.ts";
import { Pattern } from "./texture.ts";

const DOTS = 7;

/** A board's side in pitches of its dots, with its frame and margin. */
const BOARD_SIDE = DOTS + 2;

/** Brightness beside that of powder. */
const [PAPER, INK, STEEL] = [1.5, 0.2, 0.4];

/** The brightness of a flat thing at a place on it, given how far one pixel's blur reaches there. */
type Paint = (x: number, y: number, blur: number) => number;

/** Takes the photos from which a machine's camera is calibrated, through its lens, lamps and sensor. */
export class CalibrationPhotos {
  readonly #machine: Machine;
  readonly #seed: number;
  readonly #sensor: Sensor;
  /** The empty chamber, and the light that falls on whatever is held in it. */
  readonly #chamber: Uint16Array;
  readonly #light: Uint16Array;

  constructor(machine: Machine, seed: number) {
    const { look } = machine;
    const chamber = { ...look.chamber, apronMm: Infinity, boltHoles: 0 };
    this.#machine = machine;
    this.#seed = seed;
    this.#sensor = new Sensor(machine, seed);
    this.#chamber = lightField(machine, look.light.lamps);
    this.#light = lightField({ ...machine, look: { ...look, chamber } }, look.light.lamps);
  }

  /** A framed board of 7×7 dots, tilted and turned. Boards count from 1, and each nine go round the whole view. */
  board(number: number): Frame {
    const middle = BOARD_SIDE / 2;
    const fromDot = (place: number): number =>
      place - Math.max(1.5, Math.min(DOTS + 0.5, Math.floor(place) + 0.5));
    return this.#photograph(number, this.#boardCorners(number), [BOARD_SIDE, BOARD_SIDE], (x, y, blur) => {
      const dot = covered(0.25 - Math.sqrt(fromDot(x) ** 2 + fromDot(y) ** 2), blur);
      const fromFrame = Math.abs(Math.max(Math.abs(x - middle), Math.abs(y - middle)) - (middle - 0.5));
      return PAPER + (INK - PAPER) * (dot + covered(0.125 - fromFrame, blur));
    });
  }

  /** The bare plate, ground in arcs, with powder left in its four mounting holes. */
  plate(): Frame {
    const { camera, bedMm } = this.#machine;
    const [widthMm, depthMm] = bedMm;
    const marks = new Pattern(2, new Random(this.#seed, "plate"));
    return this.#photograph(0, camera.corners, [widthMm, depthMm], (x, y, blur) => {
      const [aside, ahead] = [Math.min(x, widthMm - x), Math.min(y, depthMm - y)];
      const fromHole = Math.sqrt((aside - BOLT_INSET_MM) ** 2 + (ahead - BOLT_INSET_MM) ** 2);
      const arcMm = Math.sqrt((x - widthMm / 2) ** 2 + (y + depthMm) ** 2);
      const steel = STEEL * (1 + 0.1 * marks.at((8 * arcMm) | 0, (x / 8) | 0));
      return steel + (1 - steel) * covered(BOLT_RADIUS_MM - fromHole, blur);
    });
  }

  #boardCorners(number: number): Calibration["corners"] {
    const { camera } = this.#machine;
    const random = new Random(this.#seed, "board", number);
    const shortPx = Math.min(camera.widthPx, camera.heightPx);
    const halfPx = shortPx * random.between(0.17, 0.23);
    // Of three by three places, the corners and the middle come first.
    const cell = [0, 8, 2, 6, 4, 1, 7, 3, 5][(number - 1) % 9];
    const [column, row] = [
      [cell % 3, camera.widthPx],
      [Math.floor(cell / 3), camera.heightPx],
    ].map(([at, sidePx]) => sidePx / 2 + (at - 1) * (sidePx / 2 - 1.1 * halfPx) * random.between(0.7, 1));
    const place = new Float64Array(2);
    straightener(camera)(column, row, place);
    const [centreX, centreY] = place;
    const [turn, tilt, hinge] = [random.between(0, 90), random.between(5, 40), random.between(0, 360)].map(
      radians,
    );
    const focalPx = 1.6 * shortPx;
    const bend = bender(camera);
    return [0, 1, 2, 3].map((corner) => {
      const angle = turn + (corner * Math.PI) / 2;
      const [along, across] = [Math.cos(angle), Math.sin(angle)].map((share) => Math.SQRT2 * halfPx * share);
      const [flat, depth] = [across * Math.cos(tilt), 1 + (across * Math.sin(tilt)) / focalPx];
      const x = centreX + along * Math.cos(hinge) - flat * Math.sin(hinge);
      const y = centreY + along * Math.sin(hinge) + flat * Math.cos(hinge);
      bend(x / depth, y / depth, place);
      return [...place];
    }) as Calibration["corners"];
  }

  #photograph(number: number, corners: Calibration["corners"], size: [number, number], paint: Paint): Frame {
    const { camera, look } = this.#machine;
    const stride = paddedWidth(camera.widthPx);
    const toThing = imageToBed({ ...camera, corners });
    const sidePx = Math.hypot(corners[0][0] - corners[2][0], corners[0][1] - corners[2][1]);
    const blurPx = Math.hypot(0.5, look.sensor.blurMm / rawMmPerPx(this.#machine));
    const blur = (blurPx * Math.hypot(...size)) / sidePx;
    // The lens bows the thing's edges beyond the box of its corners.
    const [[left, right], [top, bottom]] = [camera.widthPx, camera.heightPx].map((limit, axis) => {
      const places = corners.map((corner) => corner[axis]);
      const [first, last] = [Math.min(...places) - sidePx / 20, Math.max(...places) + sidePx / 20];
      return [Math.max(0, Math.floor(first)), Math.min(limit, last)];
    });
    const light = this.#chamber.slice();
    const place = new Float64Array(2);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        toThing(column + 0.5, row + 0.5, place);
        const x = place[0] * size[0];
        const y = place[1] * size[1];
        const share = covered(Math.min(x, y, size[0] - x, size[1] - y), blur);
        const at = row * stride + column;
        if (share > 0) light[at] += share * (this.#light[at] * paint(x, y, blur) - light[at]);
      }
    }
    const take = { layer: 0, phase: "recoat", attempt: 1 + number, lamp: 1 } as const;
    const rowOf = (row: number): Uint16Array => light.subarray(row * stride, (row + 1) * stride);
    return this.#sensor.record(take, rowOf, { grain: 1, noise: 1 });
  }
}

/** How much of a pixel a shape covers, given how far inside it the pixel's centre is. Nearly a Gaussian edge. */
function covered(inside: number, blur: number): number {
  return ease(0.5 + inside / (4.5 * blur));
}
