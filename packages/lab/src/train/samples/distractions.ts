import { type GreyImage, type Spans, SpanWriter } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { addJpegBlocks } from "./jpeg-blocks.ts";

/** An image whose pixels saturate instead of wrapping round. */
interface Canvas {
  width: number;
  height: number;
  pixels: Uint8ClampedArray;
}

/**
 * Draws things that real frames show and that are no defect. `buried` is metal that lies under the new powder.
 * Returns the pixels that now hide the bed.
 */
export function addDistractions(image: GreyImage, buried: Spans, random: Random): Spans {
  const { width, height, data } = image;
  const canvas = { width, height, pixels: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) };
  if (random.chance(0.4)) addBanding(canvas, random);
  if (random.chance(0.4)) addGhosts(canvas, buried, random);
  if (random.chance(0.5)) addSpecks(canvas, random);
  if (random.chance(0.3)) addWindowDirt(canvas, random);
  if (random.chance(0.12)) addPlateEdge(canvas, random);
  if (random.chance(0.05)) addBoltHole(canvas, random);
  if (random.chance(0.07)) addGlare(canvas, random);
  const hidden = random.chance(0.16) ? addWall(canvas, random) : new Uint16Array();
  if (random.chance(0.12)) addJpegBlocks(image, random.logBetween(2, 9), random.integer(0, 7));
  return hidden;
}

/** No blade is quite straight, and no stroke quite steady: lines of about 1% run along and across every bed. */
function addBanding({ width, height, pixels }: Canvas, random: Random): void {
  const wander = (length: number, sigma: number): Int32Array => {
    const kept = random.between(0.3, 0.9);
    let value = 0;
    return new Int32Array(length).map(() => {
      value = kept * value + Math.sqrt(3 - 3 * kept * kept) * random.between(-1, 1);
      return 4096 * sigma * value;
    });
  };
  const rows = wander(height, random.between(0.002, 0.008));
  const columns = wander(width, random.between(0, 0.005));
  for (let row = 0, at = 0; row < height; row++) {
    const gain = 4096 + rows[row];
    for (let column = 0; column < width; column++, at++)
      pixels[at] = (pixels[at] * (gain + columns[column]) + 2048) >> 12;
  }
}

/** Powder lies a little differently over metal, and the odd peak of a sound part glints through it. */
function addGhosts({ width, pixels }: Canvas, buried: Spans, random: Random): void {
  const gain = random.between(0.97, 1.02);
  const glints = random.chance(0.5) ? 0 : random.logBetween(0.001, 0.012);
  for (let run = 0; run < buried.length; run += 4) {
    const first = buried[run] * width;
    for (let at = first + buried[run + 1]; at < first + buried[run + 2]; at++) {
      pixels[at] *= glints > 0 && random.chance(glints) ? random.between(1.1, 1.7) : gain;
    }
  }
}

/** Loose grains, all over or in a cloud, and the sparks that cross a frame while it is taken. */
function addSpecks(canvas: Canvas, random: Random): void {
  const [x, y] = [canvas.width * random.next(), canvas.height * random.next()];
  const spread = canvas.width * random.logBetween(0.06, 0.6);
  const bright = random.next();
  for (let left = random.logBetween(2, 80); left > 0; left--) {
    const gain = random.chance(bright) ? random.logBetween(0.1, 0.8) : -random.logBetween(0.08, 0.35);
    const radius = random.between(0.9, 1.8);
    spot(canvas, x + spread * random.normal(), y + spread * random.normal(), radius, radius, gain);
  }
  if (!random.chance(0.15)) return;
  const [heading, gain] = [random.between(0, Math.PI), random.between(0.2, 0.6)];
  for (let step = random.integer(2, 8); step > 0; step--) {
    spot(canvas, x + step * Math.cos(heading), y + step * Math.sin(heading), 1.4, 1.4, gain);
  }
}

function addWindowDirt(canvas: Canvas, random: Random): void {
  for (let left = random.integer(1, 5); left > 0; left--) {
    const radius = random.logBetween(3, 28);
    const [x, y] = [canvas.width * random.next(), canvas.height * random.next()];
    spot(canvas, x, y, radius, radius * random.between(0.6, 1.6), -random.between(0.03, 0.15));
  }
}

/** The powder dips where the plate ends, which leaves a line or a step along the very border of a frame. */
function addPlateEdge({ width, height, pixels }: Canvas, random: Random): void {
  const [upright, far, step] = [random.chance(0.3), random.chance(0.5), random.chance(0.5)];
  const [depth, halfWidth] = [random.between(1, 7), random.between(1.5, 4)];
  const gain = random.pick([-1, 1]) * random.logBetween(0.04, 0.25);
  for (let across = 0; across < depth + halfWidth; across++) {
    const factor =
      1 + gain * (step && across < depth ? 1 : Math.max(0, 1 - Math.abs(across - depth) / halfWidth));
    const line = far ? (upright ? width : height) - 1 - across : across;
    for (let along = 0; along < (upright ? height : width); along++) {
      pixels[upright ? along * width + line : line * width + along] *= factor;
    }
  }
}

/** A round dent in the powder, lit on one side and shaded on the other. */
function addBoltHole(canvas: Canvas, random: Random): void {
  const [x, y, radius] = [
    canvas.width * random.next(),
    canvas.height * random.next(),
    random.between(10, 26),
  ];
  const [lamp, depth] = [random.between(0, 2 * Math.PI), random.between(0.01, 0.05)];
  for (let angle = 0; angle < 2 * Math.PI; angle += 1 / radius) {
    const gain = depth * (Math.cos(angle - lamp) - 0.4);
    spot(canvas, x + radius * Math.cos(angle), y + radius * Math.sin(angle), 3, 3, gain);
  }
}

/** The laser's glow, or a lamp's long reflection in the window. */
function addGlare(canvas: Canvas, random: Random): void {
  const [x, y, radius] = [
    canvas.width * random.next(),
    canvas.height * random.next(),
    random.between(10, 45),
  ];
  const stretch = random.pick([1, 0.35, 1 / 0.35]);
  spot(canvas, x, y, radius * stretch, radius / stretch, random.logBetween(0.15, 1.2));
}

/** A slanting strip of the chamber along one border: a dark gap, then bands of steel. */
function addWall({ width, height, pixels }: Canvas, random: Random): Spans {
  const upright = random.chance(0.5);
  const far = random.chance(0.5);
  const [depth, slant, bow] = [
    random.logBetween(3, 100),
    random.between(-0.12, 0.12),
    random.between(0, 0.0006),
  ];
  const usual = pixels[(height >> 1) * width + (width >> 1)];
  const profile = new Float32Array(160);
  for (let at = 0; at < profile.length;) {
    const end = at + random.logBetween(3, 50);
    const dark = random.chance(at === 0 ? 0.75 : 0.4);
    const grey = usual * (dark ? random.between(0.05, 0.5) : random.between(0.5, 1.9));
    for (; at < Math.min(end, profile.length); at++)
      profile[at] = at === 0 ? grey : (grey + profile[at - 1]) / 2;
  }
  const [wave, shine, rough] = [random.between(0.01, 0.08), random.between(0, 0.4), random.between(2, 16)];
  const edges = Float32Array.from({ length: upright ? height : width }, (_, along) => {
    const offCentre = along - width / 2;
    return depth + slant * offCentre + bow * offCentre * offCentre;
  });
  const shines = edges.map((_, along) => 1 + shine * Math.sin(wave * along));
  const hidden = new SpanWriter();
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      const along = upright ? row : column;
      const across = upright ? (far ? width - 1 - column : column) : far ? height - 1 - row : row;
      const inside = edges[along] - across;
      if (inside <= 0) continue;
      const grey = profile[Math.floor(inside)] * shines[along] + rough * (random.next() - 0.5);
      pixels[at] += (grey - pixels[at]) * Math.min(1, inside / 2);
      hidden.add(row, column, column + 1, 1);
    }
  }
  return hidden.finish();
}

/** Multiplies a smooth bump by up to 1 + `gain`. */
function spot(canvas: Canvas, x: number, y: number, radiusX: number, radiusY: number, gain: number): void {
  const { width, height, pixels } = canvas;
  for (let row = Math.max(0, Math.ceil(y - radiusY)); row < Math.min(height, y + radiusY); row++) {
    for (let column = Math.max(0, Math.ceil(x - radiusX)); column < Math.min(width, x + radiusX); column++) {
      const inside = 1 - ((column - x) / radiusX) ** 2 - ((row - y) / radiusY) ** 2;
      if (inside > 0) pixels[row * width + column] *= 1 + gain * inside * inside;
    }
  }
}
