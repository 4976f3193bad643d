import type { GreyImage } from "@bedtwin/scene";
import type { ImagePoint } from "./geometry.ts";

/** With the blur of the slopes, these cover a factor of two in size. */
const RADII_PX = [3.2, 4, 5];
const RING_POINTS = 16;
const MARGIN_PX = 5;
const LEAST_ROUNDNESS = 0.3;
const MOST_SPOTS = 160;

export interface RoundSpot {
  centre: ImagePoint;
  radiusPx: number;
  /** 1 if the spot is lighter than what is round it, and -1 if darker. */
  sign: number;
}

/**
 * Where the slopes on a small ring all point in, or all point out; the roundest first. Only their directions
 * count, so a faint hole in a dim corner scores as well as a bright one, and grinding marks cancel out.
 */
export function findRoundSpots(image: GreyImage): RoundSpot[] {
  const width = image.width + 2 * MARGIN_PX;
  const directions = directionsOf(image);
  const scores = new Float32Array(directions.length / 2);
  const radii = new Uint8Array(scores.length);
  const [first, end] = [MARGIN_PX * (width + 1), scores.length - MARGIN_PX * (width + 1)];
  for (const [size, radiusPx] of RADII_PX.entries()) {
    const sums = new Float32Array(scores.length);
    for (let point = 0; point < RING_POINTS; point++) {
      const angle = (2 * Math.PI * point) / RING_POINTS;
      const [x, y] = [Math.round(radiusPx * Math.cos(angle)), Math.round(radiusPx * Math.sin(angle))];
      const [inX, inY] = [x, y].map((side) => -side / Math.hypot(x, y) / RING_POINTS);
      for (let at = first, from = 2 * (first + y * width + x); at < end; at++, from += 2) {
        sums[at] += directions[from] * inX + directions[from + 1] * inY;
      }
    }
    for (let at = first; at < end; at++) {
      if (Math.abs(sums[at]) <= Math.abs(scores[at])) continue;
      scores[at] = sums[at];
      radii[at] = size;
    }
  }
  const neighbours = [1, 2, width - 1, width, width + 1, 2 * width];
  const peaks: number[] = [];
  for (let at = first; at < end; at++) {
    const score = Math.abs(scores[at]);
    if (score < LEAST_ROUNDNESS) continue;
    if (neighbours.every((by) => score > Math.abs(scores[at - by]) && score >= Math.abs(scores[at + by])))
      peaks.push(at);
  }
  return peaks
    .sort((a, b) => Math.abs(scores[b]) - Math.abs(scores[a]))
    .slice(0, MOST_SPOTS)
    .map((at) => ({
      centre: [(at % width) - MARGIN_PX + 0.5, Math.floor(at / width) - MARGIN_PX + 0.5],
      radiusPx: RADII_PX[radii[at]],
      sign: Math.sign(scores[at]),
    }));
}

/** x and y of the slope at each pixel and over a blank margin: of length 1, or less where the image is nearly flat. */
function directionsOf({ width, height, data }: GreyImage): Float32Array {
  const stride = width + 2 * MARGIN_PX;
  const directions = new Float32Array(2 * stride * (height + 2 * MARGIN_PX));
  for (let row = 1; row < height - 1; row++) {
    let to = 2 * ((row + MARGIN_PX) * stride + MARGIN_PX + 1);
    for (let at = row * width + 1; at < (row + 1) * width - 1; at++) {
      const falling = data[at + width + 1] - data[at - width - 1];
      const rising = data[at - width + 1] - data[at + width - 1];
      const x = falling + rising + 2 * (data[at + 1] - data[at - 1]);
      const y = falling - rising + 2 * (data[at + width] - data[at - width]);
      const length = Math.sqrt(x * x + y * y) + 2 + data[at] / 16;
      directions[to++] = x / length;
      directions[to++] = y / length;
    }
  }
  return directions;
}
