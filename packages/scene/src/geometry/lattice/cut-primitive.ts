// The exact section of a cone, a ball or half a ball, as a convex polygon whose corners lie on its surface.
import type { Point3 } from "../solid.ts";
import { BALL, HALF_BALL, type Lattice, type Plane } from "./lattice.ts";

/** A polygon of this many sides lacks 0.3% of its circle's area. */
const SIDES = 48;
const COSINES = Array.from({ length: SIDES }, (_, at) => Math.cos((2 * Math.PI * at) / SIDES));
const SINES = Array.from({ length: SIDES }, (_, at) => Math.sin((2 * Math.PI * at) / SIDES));
/** An axis that leans less than this from the plane's normal is cut in a circle. */
const UPRIGHT = 1e-6;

/** The corners in order, either way round. None if the plane misses the primitive that starts at `at`. */
export function cutPrimitive(lattice: Lattice, at: number, plane: Plane): Point3[] {
  const start: Point3 = [lattice[at], lattice[at + 1], lattice[at + 2]];
  const axis: Point3 = [lattice[at + 3], lattice[at + 4], lattice[at + 5]];
  const [length, radius, endRadius] = [lattice[at + 6], lattice[at + 7], lattice[at + 8]];
  if (length === BALL) return cutBall(start, radius, plane);
  if (length === HALF_BALL)
    return clip(cutBall(start, radius, plane), { normal: axis, offset: dot(axis, start) });
  return cutCone(start, axis, length, radius, (endRadius - radius) / length, plane);
}

function cutBall(centre: Point3, radius: number, { normal, offset }: Plane): Point3[] {
  const height = offset - dot(normal, centre);
  if (Math.abs(height) >= radius) return [];
  return circle(along(centre, normal, height), normal, Math.sqrt(radius * radius - height * height));
}

/** The plane meets each of the cone's circles in a chord, and the ends of the chords trace the section. */
function cutCone(
  start: Point3,
  axis: Point3,
  length: number,
  radius: number,
  taper: number,
  { normal, offset }: Plane,
): Point3[] {
  const height = offset - dot(normal, start);
  const rise = dot(normal, axis);
  const level = cross(axis, normal);
  const lean = Math.sqrt(dot(level, level));
  if (lean < UPRIGHT) {
    const t = height / rise;
    return t < 0 || t > length ? [] : circle(along(start, axis, t), normal, radius + taper * t);
  }
  // The circle at t is met where |height - rise t| <= lean (radius + taper t).
  let [first, last] = [0, length];
  for (const sign of [1, -1]) {
    const [slope, room] = [lean * taper + sign * rise, lean * radius - sign * height];
    if (slope > 0) first = Math.max(first, -room / slope);
    else if (slope < 0) last = Math.min(last, -room / slope);
    else if (room <= 0) return [];
  }
  if (first >= last) return [];
  const sideways = along([0, 0, 0], level, 1 / lean);
  const uphill = cross(sideways, axis);
  const [right, left]: Point3[][] = [[], []];
  for (let step = 0; step <= SIDES / 2; step++) {
    // Closer at the ends, where an ellipse turns fastest.
    const t = first + ((last - first) * (1 - COSINES[step])) / 2;
    const toChord = (height - rise * t) / lean;
    const halfChord = Math.sqrt(Math.max(0, (radius + taper * t) ** 2 - toChord * toChord));
    const middle = along(along(start, axis, t), uphill, toChord);
    right.push(along(middle, sideways, halfChord));
    left.push(along(middle, sideways, -halfChord));
  }
  return right.concat(left.reverse());
}

function circle(centre: Point3, normal: Point3, radius: number): Point3[] {
  const across = cross(normal, Math.abs(normal[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]);
  const scale = radius / Math.sqrt(dot(across, across));
  const other = cross(normal, across);
  return COSINES.map((cos, at) => along(along(centre, across, scale * cos), other, scale * SINES[at]));
}

/** What lies of a convex polygon on the side of a plane that its normal points to. */
function clip(corners: Point3[], { normal, offset }: Plane): Point3[] {
  return corners.flatMap((from, at) => {
    const to = corners[(at + 1) % corners.length];
    const [a, b] = [dot(normal, from) - offset, dot(normal, to) - offset];
    const kept = a >= 0 ? [from] : [];
    return a < 0 === b < 0 ? kept : [...kept, along(from, along(to, from, -1), a / (a - b))];
  });
}

function dot(a: Point3, b: Point3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function cross(a: Point3, b: Point3): Point3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function along(from: Point3, direction: Point3, times: number): Point3 {
  return [from[0] + times * direction[0], from[1] + times * direction[1], from[2] + times * direction[2]];
}
