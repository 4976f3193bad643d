import { imageToBed, type Lamp, type Machine, type LightPatch, radians, rawMmPerPx } from "@bedtwin/scene";
import { blemishesOf, drawSpot } from "./blemishes.ts";
import { drawChamber } from "./chamber/chamber.ts";

/** One grey level, in the units of a light field. */
export const GREY = 32;

/** Beyond white, but low enough to leave room in 16 bits for glints, grain and noise. */
const BRIGHTEST_GREY = 280;

/** Where the light comes from, in the grid's axes: x along a row, y down a column. */
export interface Beam {
  /** A unit vector towards the light. */
  x: number;
  y: number;
  /** A shadow's length for each unit of height. */
  reach: number;
}

/** The one beam that shades slopes as these lamps do together. */
export function beamOf(lamps: readonly Lamp[]): Beam {
  let x = 0;
  let y = 0;
  for (const { azimuthDeg, elevationDeg } of lamps) {
    const reach = 1 / Math.tan(radians(elevationDeg)) / lamps.length;
    x += reach * Math.cos(radians(azimuthDeg));
    y -= reach * Math.sin(radians(azimuthDeg));
  }
  const angle = Math.atan2(y, x);
  return { x: Math.cos(angle), y: Math.sin(angle), reach: Math.hypot(x, y) };
}

/**
 * The raw frame of a level, clean bed and its chamber under these lamps, without grain or noise. Its rows are
 * {@link paddedWidth} long.
 */
export function lightField(machine: Machine, lamps: readonly Lamp[]): Uint16Array {
  const { widthPx, heightPx } = machine.camera;
  const [widthMm, depthMm] = machine.bedMm;
  const { light, powder } = machine.look;
  // Light varies slowly, so it is worked out at a few points and enlarged.
  const stepPx = Math.max(4, Math.round(widthPx / 256));
  const coarse = {
    width: Math.ceil(paddedWidth(widthPx) / stepPx) + 1,
    height: Math.ceil(heightPx / stepPx) + 1,
  };
  const stepMm = stepPx * rawMmPerPx(machine);
  const slopes = lamps.map(({ azimuthDeg, falloff }) => ({
    u: falloff * Math.cos(radians(azimuthDeg)),
    v: -falloff * Math.sin(radians(azimuthDeg)),
  }));
  const vignette = (4 * light.vignette) / (widthPx ** 2 + heightPx ** 2);
  const toBed = imageToBed(machine.camera);
  const bed = new Float64Array(2);
  const values = new Uint16Array(coarse.width * coarse.height);
  for (let row = 0, at = 0; row < coarse.height; row++) {
    for (let column = 0; column < coarse.width; column++) {
      const x = column * stepPx + 0.5;
      const y = row * stepPx + 0.5;
      toBed(x, y, bed);
      const u = Math.max(-1, Math.min(1, bed[0] - 0.5));
      const v = Math.max(-1, Math.min(1, bed[1] - 0.5));
      let gain = 0;
      for (const slope of slopes) gain += Math.exp(slope.u * u + slope.v * v) / slopes.length;
      gain *= 1 - vignette * ((x - widthPx / 2) ** 2 + (y - heightPx / 2) ** 2);
      if (light.map) gain *= readMap(light.map, x / widthPx, y / heightPx);
      const xMm = bed[0] * widthMm;
      const yMm = (1 - bed[1]) * depthMm;
      for (const patch of light.patches) gain *= 1 + (patch.gain - 1) * cover(patch, xMm, yMm, stepMm);
      values[at++] = Math.max(0, Math.min(BRIGHTEST_GREY, powder.grey * gain)) * GREY + 0.5;
    }
  }
  const width = paddedWidth(widthPx);
  const field = enlarge(values, coarse.width, stepPx, width, heightPx);
  const whitest = BRIGHTEST_GREY * GREY;
  drawChamber(machine, field, width, whitest);
  for (const spot of blemishesOf(machine, rawMmPerPx(machine))) drawSpot(field, width, spot, whitest);
  return field;
}

/** Bilinear between the centres of a map's cells, at a place given as shares of the frame. */
function readMap(map: readonly (readonly number[])[], across: number, down: number): number {
  const read = (values: (index: number) => number, count: number, share: number): number => {
    const place = Math.max(0, Math.min(count - 1, share * count - 0.5));
    const before = values(Math.floor(place));
    return before + (values(Math.ceil(place)) - before) * (place % 1);
  };
  return read((row) => read((column) => map[row][column], map[row].length, across), map.length, down);
}

/** The sensor works on four pixels at a time. */
export function paddedWidth(widthPx: number): number {
  return (widthPx + 3) & ~3;
}

function enlarge(
  coarse: Uint16Array,
  columns: number,
  stepPx: number,
  width: number,
  height: number,
): Uint16Array {
  const field = new Uint16Array(width * height);
  for (let row = 0, at = 0; row < height; row++) {
    const down = (row % stepPx) / stepPx;
    let knot = Math.floor(row / stepPx) * columns;
    let value = (coarse[knot] + (coarse[knot + columns] - coarse[knot]) * down) << 8;
    for (const rowEnd = at + width; at < rowEnd;) {
      knot++;
      const next = (coarse[knot] + (coarse[knot + columns] - coarse[knot]) * down) << 8;
      const step = ((next - value) / stepPx) | 0;
      for (const end = Math.min(rowEnd, at + stepPx); at < end; at++, value += step) field[at] = value >> 8;
      value = next;
    }
  }
  return field;
}

/** From 1 inside a patch to 0 outside it. */
function cover({ shape, at, sizeMm, edgeMm }: LightPatch, xMm: number, yMm: number, stepMm: number): number {
  const edge = Math.max(edgeMm, stepMm);
  const x = Math.abs(xMm - at[0]);
  const y = Math.abs(yMm - at[1]);
  if (2 * x > sizeMm[0] + edge || 2 * y > sizeMm[1] + edge) return 0;
  if (shape === "box") return ease(0.5 + (sizeMm[0] / 2 - x) / edge) * ease(0.5 + (sizeMm[1] / 2 - y) / edge);
  const radius = 2 * Math.sqrt((x / sizeMm[0]) ** 2 + (y / sizeMm[1]) ** 2);
  return ease(0.5 + ((1 - radius) * Math.max(sizeMm[0], sizeMm[1])) / 2 / edge);
}

export function ease(share: number): number {
  return share <= 0 ? 0 : share >= 1 ? 1 : share * share * (3 - 2 * share);
}
