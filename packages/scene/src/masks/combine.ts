// Masks made from masks, in time proportional to their runs.
import type { Grid } from "../grid.ts";
import { NOTHING, type Spans, SpanWriter } from "./spans.ts";

/**
 * Combines two masks pixel by pixel, in time proportional to their runs. `combine` gets 0 where a mask has no
 * run, and returns 0 for none: `(a, b) => a || b` is the union, and `(a, b) => (b ? 0 : a)` the difference.
 */
export function combineSpans(a: Spans, b: Spans, combine: (a: number, b: number) => number): Spans {
  const writer = new SpanWriter();
  for (let i = 0, j = 0, position = FIRST_POSITION; i < a.length || j < b.length;) {
    const startA = i < a.length ? positionOf(a[i], a[i + 1]) : LAST_POSITION;
    const startB = j < b.length ? positionOf(b[j], b[j + 1]) : LAST_POSITION;
    position = Math.max(position, Math.min(startA, startB));
    const inA = startA <= position;
    const inB = startB <= position;
    const nextA = inA ? positionOf(a[i], a[i + 2]) : startA;
    const nextB = inB ? positionOf(b[j], b[j + 2]) : startB;
    const end = Math.min(nextA, nextB);
    const value = combine(inA ? a[i + 3] : 0, inB ? b[j + 3] : 0);
    if (value !== 0) writer.add(inA ? a[i] : b[j], position & 0xffff, end & 0xffff, value);
    if (inA && nextA === end) i += 4;
    if (inB && nextB === end) j += 4;
    position = end;
  }
  return writer.finish();
}

const FIRST_POSITION = -0x80000000;
const LAST_POSITION = 0x7fffffff;

/** Orders pixels along the rows, in a signed 32-bit number whose lower half is the column. */
function positionOf(row: number, column: number): number {
  return ((row - 0x8000) << 16) | column;
}

/** The pixels of `mask` that `other` does not cover, with their values. */
export function subtractSpans(mask: Spans, other: Spans): Spans {
  if (mask.length === 0 || other.length === 0) return mask;
  return combineSpans(mask, other, (a, b) => (b ? 0 : a));
}

/** The pixels of `mask` that `other` covers too, with their values from `mask`. */
export function intersectSpans(mask: Spans, other: Spans): Spans {
  if (mask.length === 0 || other.length === 0) return NOTHING;
  return combineSpans(mask, other, (a, b) => (b ? a : 0));
}

/** The union of many masks; where they overlap, the earlier one's value stands. */
export function uniteSpans(masks: readonly Spans[]): Spans {
  if (masks.length <= 1) return masks[0] ?? NOTHING;
  const half = masks.length >> 1;
  return combineSpans(uniteSpans(masks.slice(0, half)), uniteSpans(masks.slice(half)), (a, b) => a || b);
}

/** Moves a mask by whole pixels, dropping what leaves the grid. */
export function shiftSpans(spans: Spans, grid: Grid, columns: number, rows: number): Spans {
  const writer = new SpanWriter();
  for (let at = 0; at < spans.length; at += 4) {
    const row = spans[at] + rows;
    if (row < 0 || row >= grid.height) continue;
    const start = Math.max(0, spans[at + 1] + columns);
    writer.add(row, start, Math.min(grid.width, spans[at + 2] + columns), spans[at + 3]);
  }
  return writer.finish();
}

/** Grows a mask by a square of the given radius in pixels. Every run of the result has the value 1. */
export function dilateSpans(spans: Spans, grid: Grid, radius: number): Spans {
  const writer = new SpanWriter();
  for (let at = 0, row = -1, covered = 0; at < spans.length; at += 4) {
    if (spans[at] !== row) [row, covered] = [spans[at], 0];
    const end = Math.min(grid.width, spans[at + 2] + radius);
    writer.add(row, Math.max(covered, spans[at + 1] - radius), end, 1);
    covered = end;
  }
  let grown = writer.finish();
  for (let reach = 0; reach < radius;) {
    const step = Math.min(radius - reach, reach + 1);
    grown = uniteSpans([grown, shiftSpans(grown, grid, 0, -step), shiftSpans(grown, grid, 0, step)]);
    reach += step;
  }
  return grown;
}
