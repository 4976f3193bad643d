import { mean, type Projection } from "@bedtwin/scene";
import { LinearFit } from "../../least-squares.ts";

export type ImagePoint = [x: number, y: number];

/** The corners of a bed as a calibration lists them, in shares of its width and depth. */
export const BED_CORNERS: readonly ImagePoint[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

const out = new Float64Array(2);

export function project(projection: Projection, [x, y]: ImagePoint): ImagePoint {
  projection(x, y, out);
  return [out[0], out[1]];
}

export function distance(a: ImagePoint, b: ImagePoint): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
}

export function middleOf(places: readonly ImagePoint[]): ImagePoint {
  return [mean(places.map(([x]) => x)), mean(places.map(([, y]) => y))];
}

export function rootMeanSquare(values: readonly number[]): number {
  return Math.sqrt(mean(values.map((value) => value * value)));
}

/** A quantile that is one of the values. */
export function nearestRank(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))];
}

/** The perspective map that best takes small numbers `from` to the places `to`. */
export function fitPerspective(from: readonly ImagePoint[], to: readonly ImagePoint[]): Projection {
  const [middleX, middleY] = middleOf(to);
  const fit = new LinearFit(8);
  for (const [at, [u, v]] of from.entries()) {
    const [x, y] = [to[at][0] - middleX, to[at][1] - middleY];
    fit.add([u, v, 1, 0, 0, 0, -u * x, -v * x], x);
    fit.add([0, 0, 0, u, v, 1, -u * y, -v * y], y);
  }
  const [a, b, c, d, e, f, g, h] = fit.solve() ?? [];
  return (u, v, place) => {
    const w = g * u + h * v + 1;
    place[0] = middleX + (a * u + b * v + c) / w;
    place[1] = middleY + (d * u + e * v + f) / w;
  };
}
