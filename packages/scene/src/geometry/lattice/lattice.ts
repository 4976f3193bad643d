import type { Point3 } from "../solid.ts";

/**
 * A beam lattice as convex solids of revolution, in its own coordinates. Each is nine numbers: a point, a unit axis,
 * a length, and the radii at the point and at the other end. A length of {@link BALL} stands for a ball about the
 * point, and {@link HALF_BALL} for the half of one that lies along the axis.
 */
export type Lattice = Float64Array;

export const PRIMITIVE_SIZE = 9;
export const BALL = -1;
export const HALF_BALL = -2;

/** The points p at which normal · p is the offset. The normal has a length of 1. */
export interface Plane {
  normal: Point3;
  offset: number;
}
