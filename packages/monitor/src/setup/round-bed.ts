import type { Calibration } from "@bedtwin/scene";
import type { LogImage } from "./downscale.ts";

const RAYS = Array.from({ length: 48 }, (_, at) => [
  Math.cos((at * Math.PI) / 24),
  Math.sin((at * Math.PI) / 24),
]);
/** The shorter radius, as a share of the frame's shorter side. Anything smaller is a part. */
const RADIUS = { least: 0.24, most: 0.56 };
/** An oblique camera flattens a circle by up to this. */
const MOST_FLATTENING = 1.6;
/** In log grey. A step of this size counts in full, so that no one wall can outweigh the rest of the rim. */
const FULL_STEP = 0.08;
/** The mean of those steps round a rim. Real frames without one reach 0.55. */
const LEAST_SCORE = 0.7;
/** A band narrower than this is for the last steps of the search. */
const SHARP_PX = 2;
const CANDIDATES = 12;

type Ellipse = [x: number, y: number, radiusX: number, radiusY: number];

/** The corners of the box round a round bed, or undefined if the frame shows no such rim. */
export function findRoundBed(image: LogImage): Calibration["corners"] | undefined {
  const { width, height } = image;
  const side = Math.min(width, height);
  const step = side / 28;
  const coarse: { ellipse: Ellipse; score: number }[] = [];
  for (let radiusY = RADIUS.least * side; radiusY <= RADIUS.most * side; radiusY += step) {
    for (let radiusX = radiusY / 1.2; radiusX <= radiusY * MOST_FLATTENING; radiusX += step) {
      for (let y = 0.85 * radiusY; y <= height - 0.85 * radiusY; y += step) {
        for (let x = 0.85 * radiusX; x <= width - 0.85 * radiusX; x += step) {
          const ellipse: Ellipse = [x, y, radiusX, radiusY];
          coarse.push({ ellipse, score: rimScore(image, ellipse, step) });
        }
      }
    }
  }
  const best = coarse
    .sort((a, b) => b.score - a.score)
    .slice(0, CANDIDATES)
    .map(({ ellipse }) => refine(image, ellipse, step))
    .sort((a, b) => b.score - a.score)
    .at(0);
  if (!best || best.score < LEAST_SCORE) return undefined;
  const [x, y, radiusX, radiusY] = best.ellipse;
  const [left, top, right, bottom] = [x - radiusX, y - radiusY, x + radiusX, y + radiusY];
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** Climbs to the best rim nearby, in ever finer steps and with an ever narrower band. */
function refine(image: LogImage, start: Ellipse, firstStep: number): { ellipse: Ellipse; score: number } {
  let best = { ellipse: start, score: 0 };
  for (let step = firstStep / 2; step >= 0.4; step /= 2) {
    const band = Math.max(1.5, step);
    best = { ...best, score: rimScore(image, best.ellipse, band) };
    for (let from; from !== best;) {
      from = best;
      // Each of the four numbers goes down, stays or goes up.
      for (let move = 0; move < 81; move++) {
        const ellipse = from.ellipse.map(
          (value, at) => value + step * ((Math.floor(move / 3 ** at) % 3) - 1),
        ) as Ellipse;
        const score = rimScore(image, ellipse, band);
        if (score > best.score) best = { ellipse, score };
      }
    }
  }
  return best;
}

/** From 0 to 1: how much of the way round the inside is lighter than the outside, or else darker. */
function rimScore(
  { width, height, data }: LogImage,
  [x, y, radiusX, radiusY]: Ellipse,
  band: number,
): number {
  const level = (cos: number, sin: number, out: number): number => {
    const [column, row] = [x + (radiusX + out) * cos, y + (radiusY + out) * sin];
    return column < 0 || row < 0 || column >= width || row >= height
      ? NaN
      : data[(row | 0) * width + (column | 0)];
  };
  let [lighter, darker] = [0, 0];
  for (const [cos, sin] of RAYS) {
    const inside = level(cos, sin, -band);
    // Light that fades towards the frame's edge falls as much within the rim as across it.
    const fading = band < SHARP_PX ? level(cos, sin, -3 * band) - inside : 0;
    const step = (inside - level(cos, sin, band) - fading) / FULL_STEP;
    if (step > 0) lighter += Math.min(1, step);
    else if (step < 0) darker += Math.min(1, -step);
  }
  return Math.abs(lighter - darker) / RAYS.length;
}
