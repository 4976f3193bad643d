import type { Mesh, Point3 } from "../solid.ts";
import { directionOf, type Edges, triangleOf, oppositeSide } from "./edges.ts";

/** The pieces of a mesh that hang together by edges with exactly two triangles. */
export interface Patches {
  count: number;
  /** For each triangle, its patch. */
  patchOf: Int32Array;
  /** For each triangle, -1 where it must be turned over to agree with its patch, else 1. */
  turns: Int8Array;
}

export function findPatches(mesh: Mesh, { rings }: Edges): Patches {
  const { triangles } = mesh;
  const patchOf = new Int32Array(triangles.length / 3);
  const turns = new Int8Array(patchOf.length);
  const queue = new Int32Array(patchOf.length);
  let count = 0;
  for (let seed = 0; seed < patchOf.length; seed++) {
    if (turns[seed] !== 0) continue;
    let size = 1;
    let mixed = false;
    queue[0] = seed;
    turns[seed] = 1;
    for (let at = 0; at < size; at++) {
      const triangle = queue[at];
      patchOf[triangle] = count;
      for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const twin = oppositeSide(rings, side);
        if (twin < 0 || turns[triangleOf(twin)] !== 0) continue;
        const agrees = triangles[side] !== triangles[twin];
        turns[triangleOf(twin)] = agrees ? turns[triangle] : -turns[triangle];
        mixed ||= !agrees;
        queue[size++] = triangleOf(twin);
      }
    }
    if (mixed) followMajority(mesh, queue.subarray(0, size), turns);
    count++;
  }
  return { count, patchOf, turns };
}

/** Winds a patch the way that most of its area already is, which keeps a cavity a cavity. */
function followMajority({ vertices, triangles }: Mesh, members: Int32Array, turns: Int8Array): void {
  const along = (triangle: number, corner: number): Point3 => {
    const [from, to] = [3 * triangles[3 * triangle], 3 * triangles[3 * triangle + corner]];
    return [
      vertices[to] - vertices[from],
      vertices[to + 1] - vertices[from + 1],
      vertices[to + 2] - vertices[from + 2],
    ];
  };
  let vote = 0;
  for (const triangle of members) {
    const [a, b, c] = along(triangle, 1);
    const [d, e, f] = along(triangle, 2);
    vote += turns[triangle] * Math.hypot(b * f - c * e, c * d - a * f, a * e - b * d);
  }
  if (vote < 0) for (const triangle of members) turns[triangle] *= -1;
}

/** For one edge, how many more sides of each patch run up it than down it. Patches with none are left out. */
export function surplusByPatch(
  { triangles }: Mesh,
  { patchOf, turns }: Patches,
  sides: number[],
): Map<number, number> {
  const surplus = new Map<number, number>();
  for (const side of sides) {
    const patch = patchOf[triangleOf(side)];
    const sum = (surplus.get(patch) ?? 0) + turns[triangleOf(side)] * directionOf(triangles, side);
    if (sum === 0) surplus.delete(patch);
    else surplus.set(patch, sum);
  }
  return surplus;
}

/** Turns over each patch that then fits better at the edges which it shares with several others. */
export function reconcilePatches(mesh: Mesh, { irregular }: Edges, patches: Patches): void {
  const seams = new Map<number, { edge: { total: number }; own: number }[]>();
  for (const sides of irregular) {
    if (sides.length < 3) continue;
    const edge = { total: 0 };
    for (const [patch, own] of surplusByPatch(mesh, patches, sides)) {
      edge.total += own;
      if (!seams.has(patch)) seams.set(patch, []);
      seams.get(patch)!.push({ edge, own });
    }
  }
  if (seams.size === 0) return;
  const sizes = new Int32Array(patches.count);
  for (const patch of patches.patchOf) sizes[patch]++;
  const turned = new Set<number>();
  for (const [patch, seam] of [...seams].toSorted(([a], [b]) => sizes[a] - sizes[b])) {
    let gain = 0;
    for (const { edge, own } of seam) gain += Math.abs(edge.total) - Math.abs(edge.total - 2 * own);
    if (gain <= 0) continue;
    for (const { edge, own } of seam) edge.total -= 2 * own;
    turned.add(patch);
  }
  patches.patchOf.forEach((patch, triangle) => {
    if (turned.has(patch)) patches.turns[triangle] *= -1;
  });
}
