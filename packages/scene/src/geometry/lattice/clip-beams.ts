import { HeightIndex } from "../height-index.ts";
import { NumberList } from "../number-list.ts";
import { clipSection } from "../section/clip.ts";
import { joinSections } from "../section/join.ts";
import { sectionBox } from "../section/transform.ts";
import type { Section } from "../solid.ts";

/** The section of one beam or ball, with the centre and half the sides of its box. */
interface Loop {
  edges: Section;
  x: number;
  y: number;
  halfWidth: number;
  halfDepth: number;
}

/**
 * `clipSection` for a lattice, whose section is one anticlockwise loop after another. Few of them meet the cutter's
 * outline. The others are kept or dropped whole, since a sweep would cut each at the corners of all that lie beside it.
 */
export function clipBeams(beams: Section, cutter: Section, keep: "inside" | "outside"): Section {
  if (beams.length === 0 || cutter.length === 0) return clipSection(beams, cutter, keep);
  const loops = loopsOf(beams);
  const reach = loops.reduce((most, { halfDepth }) => Math.max(most, halfDepth), 0);
  const ranges = new Float64Array(cutter.length / 2);
  for (let at = 0; at < cutter.length; at += 4) {
    ranges[at / 2] = Math.min(cutter[at + 1], cutter[at + 3]) - reach;
    ranges[at / 2 + 1] = Math.max(cutter[at + 1], cutter[at + 3]) + reach;
  }
  const [[, front], [, back]] = sectionBox(cutter);
  const index = new HeightIndex(ranges, front - reach, back + reach);

  const [whole, crossed] = [new NumberList(), new NumberList()];
  for (const loop of loops) {
    const side = sideOf(loop, cutter, index.near(loop.y));
    if (side === keep) whole.pushAll(loop.edges);
    else if (side === "both") crossed.pushAll(loop.edges);
  }
  return joinSections([whole.view(), clipSection(crossed.view(), cutter, keep)]);
}

function loopsOf(beams: Section): Loop[] {
  const loops: Loop[] = [];
  for (let first = 0, end = 4; end <= beams.length; end += 4) {
    if (beams[end - 2] !== beams[first] || beams[end - 1] !== beams[first + 1]) continue;
    const edges = beams.subarray(first, end);
    const [[left, front], [right, back]] = sectionBox(edges);
    const [halfWidth, halfDepth] = [(right - left) / 2, (back - front) / 2];
    loops.push({ edges, x: left + halfWidth, y: front + halfDepth, halfWidth, halfDepth });
    first = end;
  }
  return loops;
}

/** `near` numbers the cutter's edges that may reach the loop in y. */
function sideOf(
  { x, y, halfWidth, halfDepth }: Loop,
  cutter: Section,
  near: Uint32Array,
): "inside" | "outside" | "both" {
  let winding = 0;
  for (const edge of near) {
    const [x0, y0] = [cutter[4 * edge] - x, cutter[4 * edge + 1] - y];
    const [x1, y1] = [cutter[4 * edge + 2] - x, cutter[4 * edge + 3] - y];
    const [width, depth] = [Math.abs(x1 - x0), Math.abs(y1 - y0)];
    const turn = x0 * y1 - x1 * y0;
    const meetsBox =
      Math.abs(x0 + x1) <= width + 2 * halfWidth &&
      Math.abs(y0 + y1) <= depth + 2 * halfDepth &&
      Math.abs(turn) <= width * halfDepth + depth * halfWidth;
    if (meetsBox) return "both";
    if (y0 > 0 !== y1 > 0 && turn > 0 === y1 > 0) winding += Math.sign(turn);
  }
  return winding === 0 ? "outside" : "inside";
}
