import { HeightIndex, triangleRanges } from "../height-index.ts";
import { cutTriangles } from "../mesh/cut.ts";
import type { Bounds, Mesh, Point3, Section } from "../solid.ts";
import { triangleOf } from "./edges.ts";
import type { Shell } from "./shells.ts";

const SAMPLES = 24;

/**
 * The bodies that face the wrong way. A cavity lies inside larger bodies that are wound against it, and must face
 * inwards. Every other body is material, and must face outwards.
 */
export function findInsideOut(mesh: Mesh, bodies: readonly Shell[], bounds: Bounds): Shell[] {
  const largest = (sign: number): number =>
    bodies.reduce((most, body) => Math.max(most, sign * body.volume), 0);
  const [outwards, inwards] = [largest(1), largest(-1)];
  if (outwards === 0 || inwards === 0) return bodies.filter((body) => body.volume < 0);

  const largerWindingAt = windingOfLarger(mesh, bodies, bounds);
  const isCavity = (body: Shell): boolean => {
    // A body's own twin, wound the other way, is not larger than it.
    const size = Math.abs(body.volume) * (1 + 1e-9);
    if ((body.volume < 0 ? outwards : inwards) <= size) return false;
    const samples = Math.min(SAMPLES, body.triangles.length);
    // A hollowing tool may let a little of a fine inner shell break through the outer one.
    let spare = body.triangles.length > 100 ? 1 : 0;
    for (let sample = 0; sample < samples; sample++) {
      const triangle = body.triangles[Math.floor(((sample + 0.5) * body.triangles.length) / samples)];
      const winding = largerWindingAt(pointBehind(mesh, triangle, body.centre), size);
      if (winding * body.volume >= 0 && spare-- === 0) return false;
    }
    return true;
  };
  return bodies.filter((body) => body.volume !== 0 && body.volume < 0 !== isCavity(body));
}

/** Gives the winding number at a point, counting only the bodies with more than some volume. */
function windingOfLarger(
  mesh: Mesh,
  bodies: readonly Shell[],
  [min, max]: Bounds,
): (point: number[], volume: number) => number {
  const index = new HeightIndex(triangleRanges(mesh), min[2], max[2]);
  const bodyOf = new Int32Array(mesh.triangles.length / 3);
  const volumes = Float64Array.from(bodies, (body) => Math.abs(body.volume));
  // The lowest x and y of each body, and the highest.
  const lows = new Float64Array(2 * bodies.length).fill(Infinity);
  const highs = new Float64Array(2 * bodies.length).fill(-Infinity);
  bodies.forEach(({ triangles }, body) => triangles.forEach((triangle) => (bodyOf[triangle] = body)));
  mesh.triangles.forEach((vertex, corner) => {
    for (let axis = 0, at = 2 * bodyOf[triangleOf(corner)]; axis < 2; axis++, at++) {
      lows[at] = Math.min(lows[at], mesh.vertices[3 * vertex + axis]);
      highs[at] = Math.max(highs[at], mesh.vertices[3 * vertex + axis]);
    }
  });
  const chosen = new Uint32Array(bodyOf.length);
  return ([x, y, z], volume) => {
    const near = index.near(z);
    let count = 0;
    for (let at = 0; at < near.length; at++) {
      const body = bodyOf[near[at]];
      const around =
        x > lows[2 * body] && x < highs[2 * body] && y > lows[2 * body + 1] && y < highs[2 * body + 1];
      if (around && volumes[body] > volume) chosen[count++] = near[at];
    }
    return windingAt(cutTriangles(mesh, chosen.subarray(0, count), z), x, y);
  };
}

/** The middle of a triangle, moved a little towards its body's centre to be clear of faces that it lies in. */
function pointBehind({ vertices, triangles }: Mesh, triangle: number, centre: Point3): number[] {
  const [a, b, c] = triangles.subarray(3 * triangle, 3 * triangle + 3);
  return centre.map((target, axis) => {
    const middle = (vertices[3 * a + axis] + vertices[3 * b + axis] + vertices[3 * c + axis]) / 3;
    return middle + 1e-4 * (target - middle);
  });
}

/** The median along four rays, since one may leave through a hole. */
function windingAt(section: Section, x: number, y: number): number {
  const rays = [0, 0, 0, 0];
  for (let at = 0; at < section.length; at += 4) {
    const x0 = section[at] - x;
    const y0 = section[at + 1] - y;
    const x1 = section[at + 2] - x;
    const y1 = section[at + 3] - y;
    const turn = Math.sign(x0 * y1 - x1 * y0);
    if (y0 < 0 !== y1 < 0) rays[turn * (y1 - y0) > 0 ? 0 : 1] += turn;
    if (x0 < 0 !== x1 < 0) rays[turn * (x1 - x0) > 0 ? 2 : 3] += turn;
  }
  rays.sort((a, b) => a - b);
  return Math.trunc((rays[1] + rays[2]) / 2);
}
