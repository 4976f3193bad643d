import type { Mesh } from "../solid.ts";

/**
 * Which triangles meet at each edge. A side is an offset into a mesh's `triangles`, and runs from that corner
 * to the next one.
 */
export interface Edges {
  /** For each side, the next side on the same edge, in a ring. */
  rings: Int32Array;
  /** The sides of each edge that does not have exactly two. */
  irregular: number[][];
}

/** The vertices of open edges, each with one that lies near it, perhaps on the other bank of a crack. */
export interface Cracks {
  open: Uint32Array;
  across: Uint32Array;
}

export function triangleOf(side: number): number {
  return (side / 3) | 0;
}

export function nextCorner(side: number): number {
  return side % 3 === 2 ? side - 2 : side + 1;
}

/** 1 where a side runs from the lower vertex number to the higher, else -1. */
export function directionOf(triangles: Uint32Array, side: number): number {
  return triangles[side] < triangles[nextCorner(side)] ? 1 : -1;
}

export function linkEdges({ vertices, triangles }: Mesh): Edges {
  const vertexCount = vertices.length / 3;
  const rings = new Int32Array(triangles.length);
  // First `rings` holds a list, for each vertex, of the sides on which it has the lower number.
  const heads = new Int32Array(vertexCount).fill(-1);
  for (let side = 0; side < triangles.length; side++) {
    const low = Math.min(triangles[side], triangles[nextCorner(side)]);
    rings[side] = heads[low];
    heads[low] = side;
  }
  const seenFrom = new Int32Array(vertexCount).fill(-1);
  const seenSide = new Int32Array(vertexCount);
  for (let low = 0; low < vertexCount; low++) {
    for (let side = heads[low], following = 0; side >= 0; side = following) {
      following = rings[side];
      const high = triangles[side] + triangles[nextCorner(side)] - low;
      if (seenFrom[high] === low) {
        rings[side] = rings[seenSide[high]];
        rings[seenSide[high]] = side;
      } else {
        seenFrom[high] = low;
        rings[side] = seenSide[high] = side;
      }
    }
  }
  return { rings, irregular: irregularRings(rings) };
}

/** The other side of an edge that has exactly two, else -1. */
export function oppositeSide(rings: Int32Array, side: number): number {
  const twin = rings[side];
  return twin !== side && rings[twin] === side ? twin : -1;
}

function irregularRings(rings: Int32Array): number[][] {
  const irregular: number[][] = [];
  const listed = new Uint8Array(rings.length);
  for (let first = 0; first < rings.length; first++) {
    if (oppositeSide(rings, first) >= 0 || listed[first] === 1) continue;
    const sides = [first];
    listed[first] = 1;
    for (let side = rings[first]; listed[side] === 0; side = rings[side]) {
      listed[side] = 1;
      sides.push(side);
    }
    irregular.push(sides);
  }
  return irregular;
}

/** The vertices of the edges that have an odd number of sides, and so are open. */
export function openVertices({ vertices, triangles }: Mesh, { irregular }: Edges): Uint32Array {
  if (irregular.length === 0) return new Uint32Array();
  const isOpen = new Uint8Array(vertices.length / 3);
  for (const sides of irregular) {
    if (sides.length % 2 === 1) isOpen[triangles[sides[0]]] = isOpen[triangles[nextCorner(sides[0])]] = 1;
  }
  const open: number[] = [];
  for (let vertex = 0; vertex < isOpen.length; vertex++) if (isOpen[vertex] === 1) open.push(vertex);
  return new Uint32Array(open);
}
