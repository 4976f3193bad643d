import { bedToImage, type Machine, radians } from "@bedtwin/scene";
import { Random } from "../random.ts";

/** A smooth bump in a frame's brightness, in pixels, which multiplies it by up to 1 + `gain`. */
export interface Blemish {
  x: number;
  y: number;
  radiusX: number;
  radiusY: number;
  gain: number;
}

/** A plate's bolts lie this far in from its corners. */
export const BOLT_INSET_MM = 12;
export const BOLT_RADIUS_MM = 6;

/** The harmless marks that a machine's frames all have in the same places. */
export function blemishesOf({ camera, bedMm, look }: Machine, mmPerPx: number): Blemish[] {
  const { dirt, glare, boltHoles, pattern } = look.chamber;
  const anywhere = (random: Random): Pick<Blemish, "x" | "y"> => ({
    x: camera.widthPx * random.next(),
    y: camera.heightPx * random.next(),
  });
  const spots: Blemish[] = [];
  for (let index = 0; index < dirt; index++) {
    const random = new Random(pattern, "dirt", index);
    const radiusX = random.logBetween(1, 9) / mmPerPx;
    const radiusY = radiusX * random.between(0.6, 1.6);
    spots.push({ ...anywhere(random), radiusX, radiusY, gain: -random.between(0.03, 0.15) });
  }
  for (let index = 0; index < glare; index++) {
    const random = new Random(pattern, "glare", index);
    const [radius, stretch] = [random.between(2.5, 13) / mmPerPx, random.pick([1, 0.35, 1 / 0.35])];
    const gain = random.logBetween(0.15, 1.4);
    spots.push({ ...anywhere(random), radiusX: radius * stretch, radiusY: radius / stretch, gain });
  }
  if (boltHoles === 0) return spots;

  // The powder dips over each bolt, in a ring that is lit on one side and shaded on the other.
  const toImage = bedToImage(camera);
  const place = new Float64Array(2);
  const lamp = radians(-look.light.lamps[0].azimuthDeg);
  const radius = Math.max(2, 1 / mmPerPx);
  for (const xMm of [BOLT_INSET_MM, bedMm[0] - BOLT_INSET_MM]) {
    for (const yMm of [BOLT_INSET_MM, bedMm[1] - BOLT_INSET_MM]) {
      for (let angle = 0; angle < 2 * Math.PI; angle += 1 / (2 * BOLT_RADIUS_MM)) {
        const [x, y] = [xMm + BOLT_RADIUS_MM * Math.cos(angle), yMm + BOLT_RADIUS_MM * Math.sin(angle)];
        toImage(x / bedMm[0], y / bedMm[1], place);
        const gain = (-boltHoles * (Math.cos(angle - lamp) + 0.4)) / 3;
        spots.push({ x: place[0], y: place[1], radiusX: radius, radiusY: radius, gain });
      }
    }
  }
  return spots;
}

/** Draws a spot into an image whose pixels go no higher than `whitest`. */
export function drawSpot(
  pixels: Uint8Array | Uint16Array,
  width: number,
  { x, y, radiusX, radiusY, gain }: Blemish,
  whitest: number,
): void {
  const height = pixels.length / width;
  for (let row = Math.max(0, Math.ceil(y - radiusY)); row < Math.min(height, y + radiusY); row++) {
    for (let column = Math.max(0, Math.ceil(x - radiusX)); column < Math.min(width, x + radiusX); column++) {
      const inside = 1 - ((column - x) / radiusX) ** 2 - ((row - y) / radiusY) ** 2;
      const at = row * width + column;
      if (inside > 0) pixels[at] = Math.min(whitest, pixels[at] * (1 + gain * inside * inside) + 0.5);
    }
  }
}
