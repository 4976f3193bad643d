import { clamp, type GreyImage, type Projection } from "@bedtwin/scene";
import { LinearFit } from "../../least-squares.ts";
import { distance, nearestRank, project, rootMeanSquare } from "./geometry.ts";
import { greyAt, type Pyramid } from "./pyramid.ts";

export interface RimSearch {
  /** Takes the unit circle to where the rim is thought to be, in pixels. */
  outline: Projection;
  /** 1 for a light disc, -1 for a dark one. */
  sign: number;
  /** How far in and out to look, as a share of the radius. */
  reach: number;
  /** The photo is halved until the radius is at most this. */
  detailPx: number;
  rays: number;
  /** A circle moves and hardly grows. An ellipse also grows and stretches. */
  shape: "circle" | "ellipse";
}

export interface DiscRim {
  /** What to add to the unit circle's radius, times 1, cos a, sin a, cos 2a and sin 2a. */
  change: number[];
  /** The share of the way round on which an edge lies on the changed outline. */
  seen: number;
  /** Of those edges, as a share of the radius. */
  scatter: number;
}

interface Edge {
  terms: number[];
  offset: number;
  strength: number;
}

/** Finds the edge along rays from a disc's middle, and fits an outline that ignores where the rim is hidden. */
export function traceRim(pyramid: Pyramid, search: RimSearch): DiscRim | undefined {
  const { outline, reach, rays, shape } = search;
  const across = distance(project(outline, [-1, 0]), project(outline, [1, 0]));
  const radiusPx = Math.sqrt(across * distance(project(outline, [0, -1]), project(outline, [0, 1]))) / 2;
  if (!(radiusPx > 2)) return undefined;
  const level = clamp(Math.ceil(Math.log2(radiusPx / search.detailPx)), 0, pyramid.length - 1);
  const pixel = 2 ** level / radiusPx;
  const edges: Edge[] = [];
  for (let ray = 0; ray < rays; ray++) {
    const edge = findEdge(pyramid[level], 2 ** -level, search, (2 * Math.PI * ray) / rays, pixel / 2);
    if (edge) edges.push(edge);
  }
  if (edges.length < rays / 3) return undefined;

  const strong = nearestRank(
    edges.map(({ strength }) => strength),
    0.75,
  );
  const tolerance = Math.max(reach / 6, pixel / 3);
  let change = [0, 0, 0, 0, 0];
  const missOf = ({ terms, offset }: Edge): number =>
    change.reduce((miss, by, at) => miss - by * terms[at], offset);
  for (const slack of [6, 2, 1, 0.7]) {
    const fit = new LinearFit(shape === "circle" ? 3 : 5);
    for (const unknown of shape === "circle" ? [0] : [3, 4])
      fit.restrain(unknown, rays / (shape === "circle" ? 10 : 200));
    for (const edge of edges) {
      const trust = Math.min(1, edge.strength / strong) / (1 + (missOf(edge) / (slack * tolerance)) ** 2);
      fit.add(edge.terms, edge.offset, trust * trust);
    }
    const solution = fit.solve();
    if (!solution) return undefined;
    change = solution;
  }
  const misses = edges
    .filter((edge) => edge.strength > strong / 6)
    .map(missOf)
    .filter((miss) => Math.abs(miss) < tolerance);
  if (misses.length === 0 || Math.hypot(...change) > 1.5 * reach) return undefined;
  return { change, seen: misses.length / rays, scatter: rootMeanSquare(misses) };
}

const place = new Float64Array(2);

/** The steepest fall from the disc's grey along one ray, placed by the centre of its upper half. */
function findEdge(
  image: GreyImage,
  scale: number,
  search: RimSearch,
  angle: number,
  step: number,
): Edge | undefined {
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  const half = Math.ceil(Math.max(search.reach / step, 4));
  const greys: number[] = [];
  for (let at = -half - 2; at <= half + 2; at++) {
    const radius = Math.max(0, 1 + at * step);
    search.outline(x * radius, y * radius, place);
    greys.push(search.sign * greyAt(image, place[0] * scale, place[1] * scale));
  }
  const falls: number[] = [];
  for (let at = 0; at <= 2 * half; at++)
    falls.push(greys[at] + greys[at + 1] - greys[at + 3] - greys[at + 4]);
  const strength = Math.max(...falls);
  const peak = falls.indexOf(strength);
  if (!(strength > 0) || peak === 0 || peak === 2 * half) return undefined;
  let [weight, moment] = [0, 0];
  for (const way of [-1, 1]) {
    for (let at = way < 0 ? peak : peak + 1; falls[at] > strength / 2; at += way) {
      weight += falls[at] - strength / 2;
      moment += (falls[at] - strength / 2) * at;
    }
  }
  return { terms: [1, x, y, x * x - y * y, 2 * x * y], offset: (moment / weight - half) * step, strength };
}
