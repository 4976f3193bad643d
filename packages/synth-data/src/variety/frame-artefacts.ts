import { type GreyImage, SpanReader, type Spans } from "@bedtwin/scene";
import { drawSpot } from "../camera/blemishes.ts";
import type { Random } from "../random.ts";
import { addCameraProcessing } from "./camera-processing.ts";
import { scaleRows, UNIT_GAIN } from "./scale-rows.ts";
import { addStaticArtefacts } from "./static-artefacts.ts";

/**
 * Adds the passing flaws of real frames that are no defect. `buried` is metal that lies under the new powder.
 * The flaws of the camera itself are drawn from `camera`, so that they can be the same from frame to frame.
 */
export function addDistractions(image: GreyImage, buried: Spans, random: Random, camera = random): void {
  addStaticArtefacts(image, camera, random);
  if (random.chance(0.5)) addBanding(image, random);
  if (random.chance(0.3)) addFaintLines(image, random);
  if (random.chance(0.25)) addGhosts(image, buried, random);
  if (random.chance(0.55)) addSpecks(image, random);
  if (random.chance(0.12)) addSparks(image, random);
  addCameraProcessing(image, camera);
}

/** No blade is quite straight, and no stroke quite steady: lines of about 1% run along and across every bed. */
function addBanding(image: GreyImage, random: Random): void {
  const wander = (length: number, sigma: number): Int32Array => {
    const kept = random.between(0.3, 0.9);
    let value = 0;
    return new Int32Array(length).map(() => {
      value = kept * value + Math.sqrt(3 - 3 * kept * kept) * random.between(-1, 1);
      return UNIT_GAIN * sigma * value;
    });
  };
  const rows = wander(image.height, random.between(0.002, 0.008));
  const columns = wander(image.width, random.between(0, 0.008));
  scaleRows(image, (row) => ({ columns, scale: 1, level: 1 + rows[row] / UNIT_GAIN }));
}

/** The marks of a sound blade, too faint to call streaks. */
function addFaintLines({ width, height, data }: GreyImage, random: Random): void {
  for (let left = random.integer(1, 3); left > 0; left--) {
    const top = random.integer(0, height - 5);
    const gain = 1 + random.pick([-1, -1, 1]) * random.between(0.008, 0.02);
    const [start, end] = [random.between(-1, 0.5), random.between(0.7, 2)].map((share) => share * width);
    for (let row = top + random.integer(0, 4); row >= top; row--) {
      for (let column = Math.max(0, Math.round(start)); column < Math.min(width, end); column++) {
        data[row * width + column] = Math.min(255, data[row * width + column] * gain + 0.5);
      }
    }
  }
}

/** Powder lies a little differently over metal, and the odd peak of a sound part glints through it. */
function addGhosts({ width, data }: GreyImage, buried: Spans, random: Random): void {
  const gain = random.between(0.96, 1.02);
  const glints = random.chance(0.25) ? 0 : random.logBetween(0.001, 0.12);
  const [bright, radius] = [random.between(0.4, 1), random.between(0.8, 1.5)];
  for (const run = new SpanReader(buried); run.next();) {
    const first = run.row * width;
    for (let at = first + run.start; at < first + run.end; at++) {
      data[at] = Math.min(255, data[at] * gain + 0.5);
      if (glints === 0 || !random.chance(glints)) continue;
      const peak = random.chance(bright) ? random.logBetween(0.1, 1.1) : -random.between(0.05, 0.3);
      drawSpot(data, width, { x: at - first, y: run.row, radiusX: radius, radiusY: radius, gain: peak }, 255);
    }
  }
}

/** Loose grains, all over or in a cloud. Large ones are few. */
function addSpecks({ width, height, data }: GreyImage, random: Random): void {
  const [x, y] = [width * random.next(), height * random.next()];
  const spread = width * random.logBetween(0.06, 0.6);
  const count = random.logBetween(2, 500);
  const bright = count > 80 ? random.between(0, 0.15) : random.next();
  for (let left = count; left > 0; left--) {
    const glints = random.chance(bright);
    const gain = glints ? random.logBetween(0.1, 1.6) : -random.logBetween(0.08, 0.35);
    const radius = random.between(0.9, glints && count < 20 ? 2.8 : 2);
    const place = { x: x + spread * random.normal(), y: y + spread * random.normal() };
    drawSpot(data, width, { ...place, radiusX: radius, radiusY: radius, gain }, 255);
  }
}

/** Hot grains that fly from one place while the frame is taken. */
function addSparks({ width, height, data }: GreyImage, random: Random): void {
  const [x, y, heading] = [width * random.next(), height * random.next(), random.between(0, 2 * Math.PI)];
  for (let left = random.chance(0.6) ? 1 : random.integer(2, 9); left > 0; left--) {
    const [way, gain] = [heading + 0.7 * random.normal(), random.logBetween(0.15, 1.2)];
    const [first, length] = [random.between(0, 50), random.logBetween(2, 24)];
    for (let step = first; step < first + length; step++) {
      const place = { x: x + step * Math.cos(way), y: y + step * Math.sin(way) };
      drawSpot(data, width, { ...place, radiusX: 1.4, radiusY: 1.4, gain: gain / 2 }, 255);
    }
  }
}
