import { scratchBuffer } from "../scratch-buffer.ts";
import type { Mesh, Section } from "../solid.ts";

const cutMemory = scratchBuffer(Int32Array);

/**
 * By the corners of a triangle that lie below a plane, as bits: the lower and the upper corner of the side on which
 * the triangle's edge starts, and of that on which it ends. Branches would be mispredicted for every other triangle.
 */
const SIDES = new Uint8Array(4 * 8);
for (let alone = 0; alone < 3; alone++) {
  const [next, previous] = [(alone + 1) % 3, (alone + 2) % 3];
  SIDES.set([alone, previous, alone, next], 4 << alone);
  SIDES.set([next, alone, previous, alone], 4 * (7 - (1 << alone)));
}

/**
 * Writes x and y of the point where a mesh edge meets a height. Its ends are offsets into `vertices`, always
 * the lower first, so that the triangles on both sides get the very same point.
 */
export function cutEdge(
  vertices: Float64Array,
  low: number,
  high: number,
  z: number,
  into: Float64Array,
  at: number,
): void {
  const share = (z - vertices[low + 2]) / (vertices[high + 2] - vertices[low + 2]);
  into[at] = vertices[low] + share * (vertices[high] - vertices[low]);
  into[at + 1] = vertices[low + 1] + share * (vertices[high + 1] - vertices[low + 1]);
}

/** The edges in which the chosen triangles meet a height. A vertex at that very height counts as above it. */
export function cutTriangles({ vertices, triangles }: Mesh, chosen: Uint32Array, z: number): Section {
  // For each triangle that is cut, its first corner and those of its corners that lie below.
  const cut = cutMemory(2 * chosen.length + 2);
  let length = 0;
  for (let at = 0; at < chosen.length; at++) {
    const first = 3 * chosen[at];
    const below =
      +(vertices[3 * triangles[first] + 2] < z) |
      (+(vertices[3 * triangles[first + 1] + 2] < z) << 1) |
      (+(vertices[3 * triangles[first + 2] + 2] < z) << 2);
    cut[length] = first;
    cut[length + 1] = below;
    // Neither none nor all.
    length += (0b1111_1100 >> below) & 2;
  }
  const edges = new Float64Array(2 * length);
  for (let at = 0; at < length; at += 2) {
    const first = cut[at];
    const sides = 4 * cut[at + 1];
    cutEdge(
      vertices,
      3 * triangles[first + SIDES[sides]],
      3 * triangles[first + SIDES[sides + 1]],
      z,
      edges,
      2 * at,
    );
    cutEdge(
      vertices,
      3 * triangles[first + SIDES[sides + 2]],
      3 * triangles[first + SIDES[sides + 3]],
      z,
      edges,
      2 * at + 2,
    );
  }
  return edges;
}
