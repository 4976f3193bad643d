import type { Grid } from "../grid.ts";
import { dilateSpans, subtractSpans } from "./combine.ts";
import { firstRunFrom, type Spans } from "./spans.ts";

const SAMPLED_RUNS = 100;

/** The value of the run that lies nearest to a pixel, or of the first that is found within `enough`. */
export function nearestRun(
  mask: Spans,
  column: number,
  row: number,
  enough = 0,
): { value: number; distance: number } {
  const middle = firstRunFrom(mask, row);
  let best = Infinity;
  let nearest = 0;
  // Outwards from its row, until the rows alone are farther than the best run so far.
  for (let step = 4; step >= -4; step -= 8) {
    for (let at = step > 0 ? middle : middle - 4; at >= 0 && at < mask.length; at += step) {
      const down = (mask[at] - row) ** 2;
      if (down >= best || best <= enough * enough) break;
      const squared = down + Math.max(0, mask[at + 1] - column, column + 1 - mask[at + 2]) ** 2;
      if (squared >= best) continue;
      best = squared;
      nearest = at;
    }
  }
  return { value: mask[nearest + 3], distance: Math.sqrt(best) };
}

/** The farthest that a pixel of either mask lies from the other: their Hausdorff distance. Neither may be empty. */
export function farthestApart(a: Spans, b: Spans, grid: Grid): number {
  return farthestFrom(b, a, grid, farthestFrom(a, b, grid, 0));
}

/** The farthest that a pixel of `mask` lies from `other`, or `least` if that is more. */
function farthestFrom(mask: Spans, other: Spans, grid: Grid, least: number): number {
  let farthest = least;
  const search = (runs: Spans, stride: number): void => {
    for (let at = 0; at < runs.length; at += 4 * stride) {
      for (let column = runs[at + 1]; column < runs[at + 2];) {
        const { distance } = nearestRun(other, column, runs[at], farthest);
        farthest = Math.max(farthest, distance);
        // A step of one pixel adds at most one to the distance.
        column += 1 + Math.floor(farthest - distance);
      }
    }
  };
  const apart = subtractSpans(mask, other);
  // A few runs give a distance to beat, and a lattice sheds nearly all of its runs to that at once.
  search(apart, Math.ceil(apart.length / 4 / SAMPLED_RUNS));
  if (apart.length / 4 > SAMPLED_RUNS)
    search(subtractSpans(apart, dilateSpans(other, grid, Math.floor(farthest / Math.SQRT2 + 1e-9))), 1);
  return farthest;
}
