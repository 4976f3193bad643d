import { radians } from "../numbers.ts";
import type { Bounds, Placement } from "./solid.ts";

/** An affine map as twelve numbers: where the x, y and z axes go, and then the origin. */
export type Matrix = readonly number[];

export const IDENTITY: Matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

export function placementMatrix({ scale, rotateDeg, moveMm }: Placement): Matrix {
  const cos = scale * Math.cos(radians(rotateDeg));
  const sin = scale * Math.sin(radians(rotateDeg));
  return [cos, sin, 0, -sin, cos, 0, 0, 0, scale, ...moveMm];
}

/** The map that applies `first` and then `second`. */
export function compose(first: Matrix, second: Matrix): Matrix {
  return IDENTITY.map((_, at) => {
    const [row, axis] = [at - (at % 3), at % 3];
    const turned =
      first[row] * second[axis] + first[row + 1] * second[3 + axis] + first[row + 2] * second[6 + axis];
    return row === 9 ? turned + second[at] : turned;
  });
}

export function isMirror([a, b, c, d, e, f, g, h, i]: Matrix): boolean {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}

export function transformVertices(
  vertices: Float64Array,
  [a, b, c, d, e, f, g, h, i, dx, dy, dz]: Matrix,
  into: Float64Array = new Float64Array(vertices.length),
): Float64Array {
  for (let at = 0; at < vertices.length; at += 3) {
    const x = vertices[at];
    const y = vertices[at + 1];
    const z = vertices[at + 2];
    into[at] = x * a + y * d + z * g + dx;
    into[at + 1] = x * b + y * e + z * h + dy;
    into[at + 2] = x * c + y * f + z * i + dz;
  }
  return into;
}

/** The box around some vertices. One coordinate that is not a number makes its axis NaN. */
export function vertexBounds(vertices: Float64Array): Bounds {
  const bounds: Bounds = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let at = axis; at < vertices.length; at += 3) {
      min = Math.min(min, vertices[at]);
      max = Math.max(max, vertices[at]);
    }
    // Adding zero turns -0 into 0.
    bounds[0][axis] = min + 0;
    bounds[1][axis] = max + 0;
  }
  return bounds;
}

export function uniteBounds(boxes: readonly Bounds[]): Bounds {
  return vertexBounds(Float64Array.from(boxes.flat(2)));
}

export function longestSide([min, max]: Bounds): number {
  return Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
}
