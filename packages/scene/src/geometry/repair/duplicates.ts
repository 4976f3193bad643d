import type { Mesh } from "../solid.ts";
import { type Edges, linkEdges, nextCorner, triangleOf } from "./edges.ts";
import { findPatches } from "./patches.ts";

/**
 * Drops the repeats of triangles, whichever way they face. A wall that two bodies share is written once for each
 * and stays: it is a patch that is repeated throughout, and that ends where more than two surfaces meet.
 */
export function dropDuplicates(mesh: Mesh, edges: Edges): Mesh {
  const originals = findOriginals(mesh, edges);
  if (originals.every((original, triangle) => original === triangle)) return mesh;

  const copies = new Int32Array(originals.length);
  for (const original of originals) copies[original]++;
  const firsts = originals.filter((original, triangle) => original === triangle);
  const distinct = pickTriangles(mesh, firsts);
  const distinctEdges = linkEdges(distinct);
  const { count, patchOf } = findPatches(distinct, distinctEdges);

  const wanted = new Float64Array(count).fill(1);
  for (const sides of distinctEdges.irregular) {
    if (sides.length > 2) for (const side of sides) wanted[patchOf[triangleOf(side)]] = Infinity;
  }
  firsts.forEach((first, at) => (wanted[patchOf[at]] = Math.min(wanted[patchOf[at]], copies[first])));
  firsts.forEach((first, at) => (copies[first] = wanted[patchOf[at]]));
  const all = originals.map((_, triangle) => triangle);
  return pickTriangles(
    mesh,
    all.filter((triangle) => copies[originals[triangle]]-- > 0),
  );
}

/** For each triangle, the first one with the same three vertices. */
function findOriginals({ triangles }: Mesh, { irregular }: Edges): Int32Array {
  const originals = new Int32Array(triangles.length / 3).map((_, triangle) => triangle);
  for (const sides of irregular) {
    const byApex = new Map<number, number>();
    for (const side of sides.toSorted((a, b) => a - b)) {
      const apex = triangles[nextCorner(nextCorner(side))];
      if (byApex.has(apex)) originals[triangleOf(side)] = byApex.get(apex)!;
      else byApex.set(apex, triangleOf(side));
    }
  }
  return originals;
}

function pickTriangles({ vertices, triangles }: Mesh, chosen: Int32Array): Mesh {
  const picked = new Uint32Array(3 * chosen.length).map(
    (_, at) => triangles[3 * chosen[triangleOf(at)] + (at % 3)],
  );
  return { vertices, triangles: picked };
}
