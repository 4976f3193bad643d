import type { Mesh, Point3 } from "../solid.ts";
import { type Cracks, type Edges, nextCorner } from "./edges.ts";
import { UnionFind } from "./union-find.ts";
import { type Patches, surplusByPatch } from "./patches.ts";

/** A closed patch, or open patches that complete each other. */
export interface Shell {
  triangles: Int32Array;
  centre: Point3;
  /** Negative where the triangles face inwards. */
  volume: number;
}

export function findBodies(mesh: Mesh, edges: Edges, patches: Patches, cracks: Cracks): Shell[] {
  const { vertices, triangles } = mesh;
  // Patches are joined through the vertices of their borders, which are numbered after them.
  const groups = new UnionFind(patches.count + (edges.irregular.length > 0 ? vertices.length / 3 : 0));
  for (const sides of edges.irregular) {
    const ends = [triangles[sides[0]], triangles[nextCorner(sides[0])]];
    for (const patch of surplusByPatch(mesh, patches, sides).keys()) {
      for (const vertex of ends) groups.join(patches.count + vertex, patch);
    }
  }
  cracks.open.forEach((vertex, at) => groups.join(patches.count + vertex, patches.count + cracks.across[at]));

  const bodyOfPatch = new Int32Array(patches.count).map((_, patch) => groups.find(patch));
  const { patchOf, turns } = patches;
  const ends = new Int32Array(patches.count + 1);
  for (let triangle = 0; triangle < patchOf.length; triangle++) ends[bodyOfPatch[patchOf[triangle]] + 1]++;
  for (let body = 1; body < ends.length; body++) ends[body] += ends[body - 1];
  const members = new Int32Array(patchOf.length);
  for (let triangle = 0; triangle < patchOf.length; triangle++) {
    members[ends[bodyOfPatch[patchOf[triangle]]]++] = triangle;
  }
  const bodies: Shell[] = [];
  for (let body = 0, first = 0; body < patches.count; first = ends[body++]) {
    if (ends[body] > first) bodies.push(measureBody(mesh, members.subarray(first, ends[body]), turns));
  }
  return bodies;
}

function measureBody({ vertices, triangles }: Mesh, members: Int32Array, turns: Int8Array): Shell {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < members.length; at++) {
    const corner = 3 * triangles[3 * members[at] + (at % 3)];
    x += vertices[corner];
    y += vertices[corner + 1];
    z += vertices[corner + 2];
  }
  x /= members.length;
  y /= members.length;
  z /= members.length;
  // Only the walls count, as in a section, so an open top or bottom takes nothing away.
  let volume = 0;
  for (let at = 0; at < members.length; at++) {
    const a = 3 * triangles[3 * members[at]];
    const b = 3 * triangles[3 * members[at] + 1];
    const c = 3 * triangles[3 * members[at] + 2];
    const riseB = vertices[b + 2] - vertices[a + 2];
    const riseC = vertices[c + 2] - vertices[a + 2];
    const normalX = (vertices[b + 1] - vertices[a + 1]) * riseC - (vertices[c + 1] - vertices[a + 1]) * riseB;
    const normalY = (vertices[c] - vertices[a]) * riseB - (vertices[b] - vertices[a]) * riseC;
    const outX = vertices[a] + vertices[b] + vertices[c] - 3 * x;
    const outY = vertices[a + 1] + vertices[b + 1] + vertices[c + 1] - 3 * y;
    volume += turns[members[at]] * (outX * normalX + outY * normalY);
  }
  return { triangles: members, centre: [x, y, z], volume: volume / 12 };
}
