import { type Box, type Grid, type Point, toMm } from "../grid.ts";
import { type Spans, SpanWriter } from "./spans.ts";

export interface Region {
  areaMm2: number;
  centroid: Point;
  box: Box;
}

/** The size and place of a mask that is not empty. */
export function measureSpans(spans: Spans, grid: Grid): Region {
  let pixels = 0;
  let columns = 0;
  let rows = 0;
  let left = Infinity;
  let right = 0;
  for (let at = 0; at < spans.length; at += 4) {
    const length = spans[at + 2] - spans[at + 1];
    pixels += length;
    columns += (length * (spans[at + 1] + spans[at + 2])) / 2;
    rows += length * (spans[at] + 0.5);
    left = Math.min(left, spans[at + 1]);
    right = Math.max(right, spans[at + 2]);
  }
  return {
    areaMm2: pixels * grid.mmPerPx ** 2,
    centroid: toMm(grid, columns / pixels, rows / pixels),
    box: [toMm(grid, left, spans[spans.length - 4] + 1), toMm(grid, right, spans[0])],
  };
}

/** How far across a region is: a streak's width, a lump's diameter. */
export function sizeAcross({ areaMm2, box: [min, max] }: Region): number {
  return Math.min(max[0] - min[0], max[1] - min[1], 2 * Math.sqrt(areaMm2 / Math.PI));
}

/** The connected regions of a mask, whatever their values. Pixels that meet at a corner are connected. */
export function connectedRegions(spans: Spans): Spans[] {
  const parents = Int32Array.from({ length: spans.length / 4 }, (_, run) => run);
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (let at = 0, above = 0; at < spans.length; at += 4) {
    const [row, start, end] = [spans[at], spans[at + 1], spans[at + 2]];
    if (at > 0 && spans[at - 4] === row && spans[at - 2] === start) parents[at / 4] = rootOf(at / 4 - 1);
    while (spans[above] < row - 1 || (spans[above] === row - 1 && spans[above + 2] < start)) above += 4;
    for (let other = above; spans[other] === row - 1 && spans[other + 1] <= end; other += 4) {
      parents[rootOf(at / 4)] = rootOf(other / 4);
    }
  }
  const writers = new Map<number, SpanWriter>();
  for (let at = 0; at < spans.length; at += 4) {
    const root = rootOf(at / 4);
    if (!writers.has(root)) writers.set(root, new SpanWriter());
    writers.get(root)!.add(spans[at], spans[at + 1], spans[at + 2], spans[at + 3]);
  }
  return [...writers.values()].map((writer) => writer.finish());
}
