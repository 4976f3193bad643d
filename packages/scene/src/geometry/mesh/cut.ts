import { scratchBuffer } from "../scratch-buffer.ts";
import type { Mesh, Section } from "../solid.ts";

const edgeMemory = scratchBuffer(Float64Array);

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
  const edges = edgeMemory(4 * chosen.length);
  let length = 0;
  for (let at = 0; at < chosen.length; at++) {
    const first = 3 * chosen[at];
    const a = 3 * triangles[first];
    const b = 3 * triangles[first + 1];
    const c = 3 * triangles[first + 2];
    const aBelow = vertices[a + 2] < z;
    const bBelow = vertices[b + 2] < z;
    const cBelow = vertices[c + 2] < z;
    if (aBelow === bBelow && bBelow === cBelow) continue;
    // One corner is alone on its side of the plane.
    const alone = bBelow === cBelow ? a : aBelow === cBelow ? b : c;
    const next = alone === a ? b : alone === b ? c : a;
    const previous = a + b + c - alone - next;
    if (vertices[alone + 2] < z) {
      cutEdge(vertices, alone, previous, z, edges, length);
      cutEdge(vertices, alone, next, z, edges, length + 2);
    } else {
      cutEdge(vertices, next, alone, z, edges, length);
      cutEdge(vertices, previous, alone, z, edges, length + 2);
    }
    length += 4;
  }
  return edges.slice(0, length);
}
