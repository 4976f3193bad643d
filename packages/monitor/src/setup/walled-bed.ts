import { type Calibration, clamp, median, type Point } from "@bedtwin/scene";
import type { LogImage } from "./downscale.ts";

/** An edge is sought this far in from each side, as a share of the frame, and may slant this much. */
const REACH = 0.36;
const MOST_SLOPE = 0.3;
/** It is tested at so many places along it. Most of those in the frame must show it, and half must be in the frame. */
const PLACES = 32;
const SHARE = { shown: 0.85, inFrame: 0.45 };
/** In log grey: the step at the powder's edge, and how unlike powder something just beyond must be. A streak is neither. */
const CONTRAST = { step: 0.05, beyond: 0.22 };
/** A wall as light as the powder is rougher than this, and this many times as rough as the powder. */
const ROUGH = { least: 0.012, times: 3 };
/** An edge that never lies farther than this share of the frame from its side is the frame's own. */
const LEAST_DEPTH = 0.02;
/** In pixels: how much level powder must lie within an edge, and how far beyond it to look. */
const WITHIN = 5;
const BEYOND = 36;

/** How far from its side of the frame an edge lies, at each place along that side. */
type Edge = (along: number) => number;

interface Side {
  length: number;
  span: number;
  level(along: number, depth: number): number;
}

export interface WalledBed {
  corners: Calibration["corners"];
  /** Where only two facing sides have walls, the powder runs on between them, and so does the recoater. */
  openAlong?: "x" | "y";
}

/** The powder within the chamber's walls, or undefined if it fills the frame. */
export function findWalledBed({ width, height, data }: LogImage): WalledBed | undefined {
  const sides: Side[] = [
    { length: width, span: height, level: (along, depth) => data[depth * width + along] },
    { length: height, span: width, level: (along, depth) => data[along * width + width - 1 - depth] },
    { length: width, span: height, level: (along, depth) => data[(height - 1 - depth) * width + along] },
    { length: height, span: width, level: (along, depth) => data[along * width + depth] },
  ];
  // The first pass keeps clear of the corners. The second runs between the edges that the first has found.
  const rough = sides.map((side) => findEdge(side, 0.25 * side.length, 0.75 * side.length));
  const edges = sides.map((side, at) => {
    const [before, after] = (at % 2 === 0 ? [3, 1] : [0, 2]).map(
      (other) => rough[other]?.(sides[other].length / 2) ?? 0,
    );
    const margin = 0.08 * side.length;
    const edge = findEdge(side, Math.max(0, before) + margin, side.length - Math.max(0, after) - margin);
    return edge && Math.max(edge(0), edge(side.length)) > LEAST_DEPTH * side.span ? edge : undefined;
  });
  if (edges.every((edge) => !edge)) return undefined;
  const [top, right, bottom, left] = edges.map((edge): Edge => edge ?? (() => 0));
  const meet = (xAt: Edge, yAt: Edge): Point => {
    let [x, y] = [width / 2, height / 2];
    for (let round = 0; round < 6; round++) [x, y] = [clamp(xAt(y), 0, width), clamp(yAt(x), 0, height)];
    return [x, y];
  };
  const [rightAt, bottomAt]: Edge[] = [(y) => width - right(y), (x) => height - bottom(x)];
  const [walledAlongX, walledAlongY] = [0, 1].map((first) => Boolean(edges[first] && edges[first + 2]));
  return {
    corners: [meet(left, top), meet(rightAt, top), meet(rightAt, bottomAt), meet(left, bottomAt)],
    openAlong: walledAlongX === walledAlongY ? undefined : walledAlongX ? "x" : "y",
  };
}

/** The innermost straight line with level powder on one side and something else on the other. */
function findEdge(side: Side, from: number, to: number): Edge | undefined {
  const deepest = Math.floor(REACH * side.span);
  if (deepest < WITHIN || to <= from) return undefined;
  const places = Array.from({ length: PLACES }, (_, at) =>
    Math.floor(from + ((at + 0.5) * (to - from)) / PLACES),
  );
  const steps = places.map((along) =>
    Array.from({ length: deepest }, (_, depth) => stepAt(side, along, depth)),
  );
  const middle = (from + to) / 2;
  const lineOf =
    (depth: number, slope: number): Edge =>
    (along) =>
      depth + slope * (along - middle);
  // A lens bows an edge, so it may lie a pixel off the line.
  const nearest = (line: Edge, at: number): number | undefined => {
    const depth = Math.round(line(places[at]));
    return [depth + 1, depth, depth - 1].find((each) => steps[at][each]);
  };
  const slopeStep = 1 / (to - from);
  let best: { line: Edge; shown: number; depth: number } | undefined;
  // Once a line is found, only its close neighbours can be the same edge seen better.
  for (let depth = deepest - 1; depth >= (best ? best.depth - 2 : 0); depth--) {
    for (let slope = -MOST_SLOPE; slope <= MOST_SLOPE; slope += slopeStep) {
      const line = lineOf(depth, slope);
      let [inFrame, shown] = [0, 0];
      for (let at = 0; at < PLACES; at++) {
        if (line(places[at]) < 1) continue;
        inFrame++;
        if (nearest(line, at) !== undefined) shown++;
      }
      const isEdge = inFrame >= SHARE.inFrame * PLACES && shown >= SHARE.shown * inFrame;
      if (isEdge && shown > (best?.shown ?? 0)) best = { line, shown, depth: best?.depth ?? depth };
    }
  }
  if (!best) return undefined;
  const { line } = best;
  const points = places.flatMap((along, at): Point[] => {
    const depth = nearest(line, at);
    return depth === undefined ? [] : [[along, depth]];
  });
  // The medians of the slopes between far points, and of the offsets, ignore the points that met something else.
  const half = points.length >> 1;
  const slope = median(
    points.slice(0, half).map(([x, y], at) => (points[at + half][1] - y) / (points[at + half][0] - x || 1)),
  );
  return lineOf(median(points.map(([x, y]) => y + 1 - slope * (x - middle))), slope);
}

/** Whether this is the last pixel of a wall, going inwards. */
function stepAt(side: Side, along: number, depth: number): boolean {
  const { level } = side;
  const powder = level(along, depth + 2);
  const unevenness = Math.max(
    ...[3, WITHIN].map((inward) => Math.abs(level(along, depth + inward) - powder)),
  );
  const isStep = Math.abs(level(along, depth) - powder) >= CONTRAST.step + 1.5 * unevenness;
  const isRough = (): boolean =>
    roughness(side, along, depth) > Math.max(ROUGH.least, ROUGH.times * roughness(side, along, depth + 3));
  if (!isStep && !isRough()) return false;
  for (let outer = depth; outer >= Math.max(0, depth - BEYOND); outer--)
    if (Math.abs(level(along, outer) - powder) > CONTRAST.beyond) return true;
  return false;
}

/** How much neighbouring pixels differ along a side. */
function roughness({ length, level }: Side, along: number, depth: number): number {
  const from = clamp(along - 4, 0, length - 9);
  let total = 0;
  for (let at = from; at < from + 8; at++) total += Math.abs(level(at + 1, depth) - level(at, depth));
  return total / 8;
}
