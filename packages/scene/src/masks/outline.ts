import { connectedRegions } from "./regions.ts";
import type { Spans } from "./spans.ts";

/** A closed outline as x, y, x, y, ... Material lies on its left, as the image shows it. */
export type Ring = number[];

/** An outer ring, then its holes. */
export type PixelPolygon = Ring[];

/** How far an outline may stray from the middle of the pixels' steps. */
const TOLERANCE_PX = 0.45;

/** Smooth outlines of a mask whose runs all have one value, in time proportional to its runs. */
export function outline(mask: Spans): PixelPolygon[] {
  return connectedRegions(mask).map((region) => traceRegion(region).map((ring) => simplify(bevel(ring))));
}

/** The exact boundaries of one region, outer ring first and then its holes from the top. */
export function traceRegion(region: Spans): Ring[] {
  // Each run has two upright edges. The even one, on its left, is walked down; the odd one is walked up.
  const count = region.length / 2;
  const rowOf = (edge: number): number => region[(edge >> 1) * 4];
  const columnOf = (edge: number): number => region[(edge >> 1) * 4 + 1 + (edge & 1)];
  // Left edges come first at a tie, which joins pixels that meet at a corner.
  const rank = (edge: number): number => columnOf(edge) * 2 + (edge & 1);
  const next = new Int32Array(count);
  // Along the line between two rows, the edges that end on it are joined in pairs from the left.
  for (let above = 0, boundary = 0; above < count;) {
    let end = boundary;
    while (end < count && rowOf(end) === rowOf(boundary)) end++;
    let [below, arriving, leaving] = [boundary, -1, -1];
    while (above < boundary || below < end) {
      const isAbove = below === end || (above < boundary && rank(above) <= rank(below));
      const edge = isAbove ? above++ : below++;
      if (isAbove === (edge % 2 === 0)) arriving = edge;
      else leaving = edge;
      if (arriving < 0 || leaving < 0) continue;
      next[arriving] = leaving;
      arriving = leaving = -1;
    }
    boundary = end;
  }

  const rings: Ring[] = [];
  const walked = new Uint8Array(count);
  for (let start = 0; start < count; start++) {
    const ring: Ring = [];
    for (let edge = start; !walked[edge]; edge = next[edge]) {
      walked[edge] = 1;
      const [from, to, y] = [columnOf(edge), columnOf(next[edge]), rowOf(edge) + 1 - (edge & 1)];
      if (from !== to) ring.push(from, y, to, y);
    }
    if (ring.length > 0) rings.push(ring);
  }
  return rings;
}

/** Turns one-pixel steps into slopes. Real corners and the ends of one-pixel walls stay square. */
function bevel(ring: Ring): Ring {
  // From two corners before the first to two after the last.
  const around = ring.slice(-4).concat(ring, ring.slice(0, 4));
  const run = (at: number): number => around[at + 2] - around[at] + around[at + 3] - around[at + 1];
  const isStep = (at: number): boolean => Math.abs(run(at)) === 1 && run(at - 2) * run(at + 2) > 0;
  const points: Ring = [];
  for (let at = 4, wasStep = isStep(2); at < ring.length + 4; at += 2) {
    const isThisStep = isStep(at);
    if (!wasStep && !isThisStep) points.push(around[at], around[at + 1]);
    points.push((around[at] + around[at + 2]) / 2, (around[at + 1] + around[at + 3]) / 2);
    wasStep = isThisStep;
  }
  return points;
}

/** Douglas and Peucker's method, from the point farthest from the first, which is a true extreme. */
function simplify(ring: Ring): Ring {
  const count = ring.length / 2;
  let start = 0;
  const reach = (point: number): number =>
    (ring[point * 2] - ring[0]) ** 2 + (ring[point * 2 + 1] - ring[1]) ** 2;
  for (let point = 1; point < count; point++) if (reach(point) > reach(start)) start = point;
  const closed = ring.slice(start * 2).concat(ring.slice(0, start * 2 + 2));

  const kept: Ring = [];
  const ends = [count];
  for (let from = 0; ends.length > 0;) {
    const to = ends[ends.length - 1];
    const x = closed[from * 2];
    const y = closed[from * 2 + 1];
    const dx = closed[to * 2] - x;
    const dy = closed[to * 2 + 1] - y;
    const length = Math.sqrt(dx * dx + dy * dy);
    let farthest = -1;
    let most = TOLERANCE_PX;
    for (let point = from + 1; point < to; point++) {
      const px = closed[point * 2] - x;
      const py = closed[point * 2 + 1] - y;
      const distance = length === 0 ? Math.sqrt(px * px + py * py) : Math.abs(px * dy - py * dx) / length;
      if (distance <= most) continue;
      farthest = point;
      most = distance;
    }
    if (farthest >= 0) {
      ends.push(farthest);
    } else {
      kept.push(x, y);
      from = ends.pop()!;
    }
  }
  return kept;
}
