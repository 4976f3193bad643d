import type { Point } from "../../grid.ts";
import type { Section } from "../solid.ts";
import { cutEdge } from "./cut.ts";

/** The edges around one hole in a mesh, as pairs of vertex numbers that run the way their triangles do. */
export type HoleRim = Uint32Array;

/** Up to this many gaps in one rim at one height, the shortest of all possible lines are taken first. */
const FEW_GAPS = 16;

/** The straight lines that close the gaps which these holes leave in a cut. */
export function closeGaps(vertices: Float64Array, rims: readonly HoleRim[], z: number): Section {
  const lines: number[] = [];
  const point = new Float64Array(2);
  for (const rim of rims) {
    const ends: Point[] = [];
    const starts: Point[] = [];
    for (let at = 0; at < rim.length; at += 2) {
      const from = 3 * rim[at];
      const to = 3 * rim[at + 1];
      const rises = vertices[from + 2] < z;
      if (rises === vertices[to + 2] < z) continue;
      cutEdge(vertices, rises ? from : to, rises ? to : from, z, point, 0);
      (rises ? ends : starts).push([point[0], point[1]]);
    }
    if (ends.length > FEW_GAPS) joinInTurn(ends, starts, lines);
    else if (ends.length > 0) joinShortestFirst(ends, starts, lines);
  }
  return Float64Array.from(lines);
}

function distanceSquared(a: Point, b: Point): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
}

function joinShortestFirst(ends: Point[], starts: Point[], lines: number[]): void {
  const pairs = ends.flatMap((end) => starts.map((start) => [end, start]));
  pairs.sort((a, b) => distanceSquared(a[0], a[1]) - distanceSquared(b[0], b[1]));
  const joined = new Set<Point>();
  for (const [end, start] of pairs) {
    if (joined.has(end) || joined.has(start)) continue;
    joined.add(end).add(start);
    lines.push(...end, ...start);
  }
}

function joinInTurn(ends: Point[], starts: Point[], lines: number[]): void {
  for (const end of ends) {
    let nearest = 0;
    for (let at = 1; at < starts.length; at++) {
      if (distanceSquared(end, starts[at]) < distanceSquared(end, starts[nearest])) nearest = at;
    }
    lines.push(...end, ...starts.splice(nearest, 1)[0]);
  }
}
