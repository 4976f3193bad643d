import type { HoleRim } from "../mesh/gaps.ts";
import type { Mesh } from "../solid.ts";
import { type Cracks, directionOf, type Edges, nextCorner, triangleOf } from "./edges.ts";
import { UnionFind } from "./union-find.ts";

/**
 * The edges that stay open once triangles are turned as `turns` says, by hole. Both banks of a crack
 * count as one hole, so that cuts are closed across the crack.
 */
export function findRims(
  { vertices, triangles }: Mesh,
  { rings, irregular }: Edges,
  turns: Int8Array,
  cracks: Cracks,
): HoleRim[] {
  const open: number[] = [];
  const collect = (sides: number[]): void => {
    let surplus = 0;
    for (const side of sides) surplus += turns[triangleOf(side)] * directionOf(triangles, side);
    const [from, to] = [triangles[sides[0]], triangles[nextCorner(sides[0])]];
    const forwards = surplus * directionOf(triangles, sides[0]) > 0;
    for (let left = Math.abs(surplus); left > 0; left--)
      open.push(forwards ? from : to, forwards ? to : from);
  };
  irregular.forEach(collect);
  // A one-sided surface has a seam along which its triangles cannot agree.
  for (let side = 0; side < rings.length; side++) {
    const twin = rings[side];
    if (twin <= side || rings[twin] !== side) continue;
    const sameWay = triangles[side] === triangles[twin];
    if (sameWay === (turns[triangleOf(side)] === turns[triangleOf(twin)])) collect([side, twin]);
  }
  if (open.length === 0) return [];

  const groups = new UnionFind(vertices.length / 3);
  for (let at = 0; at < open.length; at += 2) groups.join(open[at], open[at + 1]);
  cracks.open.forEach((vertex, at) => groups.join(vertex, cracks.across[at]));
  const rims = new Map<number, number[]>();
  for (let at = 0; at < open.length; at += 2) {
    const hole = groups.find(open[at]);
    if (!rims.has(hole)) rims.set(hole, []);
    rims.get(hole)!.push(open[at], open[at + 1]);
  }
  return [...rims.values()].map((rim) => Uint32Array.from(rim));
}
