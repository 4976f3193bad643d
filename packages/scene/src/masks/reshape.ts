import type { Grid } from "../grid.ts";
import { sumBy } from "../numbers.ts";
import { dilateSpans, intersectSpans, shiftSpans, subtractSpans } from "./combine.ts";
import { firstRunFrom, NOTHING, type Spans, SpanWriter } from "./spans.ts";

/** The union of masks that do not touch. One sort serves the hundreds of islands of a lattice. */
export function uniteDisjointSpans(masks: readonly Spans[]): Spans {
  const runs = new Uint16Array(sumBy(masks, (mask) => mask.length));
  let length = 0;
  for (const mask of masks) {
    runs.set(mask, length);
    length += mask.length;
  }
  // Read backwards as one little-endian number, a run sorts by its row and then by its first column.
  new BigUint64Array(runs.reverse().buffer).sort().reverse();
  return runs.reverse();
}

/** Each pixel of a mask whose neighbour, the given number of rows below, is in the mask too. */
function backedBy(mask: Spans, rows: number): Spans {
  return intersectSpans(mask, movedDown(mask, -rows));
}

function movedDown(mask: Spans, rows: number): Spans {
  let first = 0;
  while (first < mask.length && mask[first] + rows < 0) first += 4;
  const moved = mask.slice(first);
  for (let at = 0; at < moved.length; at += 4) moved[at] += rows;
  return moved;
}

/** What is left of a mask once everything narrower than `2 * radius + 1` pixels is taken away. */
export function thickParts(mask: Spans, grid: Grid, radius: number): Spans {
  const writer = new SpanWriter();
  for (let at = 0; at < mask.length; at += 4) {
    writer.add(mask[at], mask[at + 1] + radius, mask[at + 2] - radius, 1);
  }
  let core = writer.finish();
  for (let height = 1; height <= 2 * radius;) {
    const step = Math.min(height, 2 * radius + 1 - height);
    core = backedBy(core, step);
    height += step;
  }
  return core.length === 0
    ? NOTHING
    : intersectSpans(mask, dilateSpans(movedDown(core, radius), grid, radius));
}

/** The length of a mask's outline, in pixel edges. */
export function outlinePx(mask: Spans): number {
  let edges = mask.length / 2;
  for (let at = 0, above = 0; at < mask.length; at += 4) {
    const row = mask[at];
    const start = mask[at + 1];
    const end = mask[at + 2];
    edges += 2 * (end - start);
    while (mask[above] < row - 1 || (mask[above] === row - 1 && mask[above + 2] <= start)) above += 4;
    for (let other = above; mask[other] === row - 1 && mask[other + 1] < end; other += 4) {
      edges -= 2 * (Math.min(end, mask[other + 2]) - Math.max(start, mask[other + 1]));
    }
  }
  return edges;
}

/** Swaps rows and columns, in time proportional to the outline. Every run of the result has the value 1. */
export function transposeSpans(mask: Spans): Spans {
  const [tops, bottoms] = [1, -1].map((rows) => {
    const edge = subtractSpans(mask, movedDown(mask, rows));
    const places: number[] = [];
    for (let at = 0; at < edge.length; at += 4) {
      for (let column = edge[at + 1]; column < edge[at + 2]; column++)
        places.push(column * 0x10000 + edge[at]);
    }
    return new Uint32Array(places).sort();
  });
  const writer = new SpanWriter();
  tops.forEach((top, run) => writer.add(top >>> 16, top & 0xffff, (bottoms[run] & 0xffff) + 1, 1));
  return writer.finish();
}

/** The pixels of a mask that is given in square cells. The last cells may reach past the grid's edge. */
export function cellsToPixels(cells: Spans, cellPx: number, grid: Grid): Spans {
  const [width, height] = [grid.width, grid.height].map((side) => Math.ceil(side / cellPx));
  return shiftSpans(
    resampleReference({ width, height, spans: cells }, width * cellPx, height * cellPx),
    grid,
    0,
    0,
  );
}

/** How many pixels have each value. */
export function pixelsByValue(mask: Spans): Map<number, number> {
  const counts = new Map<number, number>();
  for (let at = 0; at < mask.length; at += 4) {
    counts.set(mask[at + 3], (counts.get(mask[at + 3]) ?? 0) + mask[at + 2] - mask[at + 1]);
  }
  return counts;
}

/** The stretch of a large mask that shares rows with a small one, so that comparing the two stays cheap. */
export function rowsOf(large: Spans, small: Spans): Spans {
  return large.subarray(firstRunFrom(large, small[0]), firstRunFrom(large, small[small.length - 4] + 1));
}

/** In each row that a mask touches, one run from its first pixel to its last. `from` and `to` replace either end. */
export function fillRows(mask: Spans, { from, to }: { from?: number; to?: number }): Spans {
  const writer = new SpanWriter();
  for (let at = 0, first = 0; at < mask.length; at += 4) {
    if (mask[at] === mask[at + 4]) continue;
    writer.add(mask[at], from ?? mask[first + 1], to ?? mask[at + 2], 1);
    first = at + 4;
  }
  return writer.finish();
}

/** Stretches a reference over another size. Each new pixel takes the value under its centre, so ids stay ids. */
export function resampleReference(
  reference: { width: number; height: number; spans: Spans },
  width: number,
  height: number,
): Spans {
  const { spans } = reference;
  const toColumn = (column: number): number => Math.ceil((column * width) / reference.width - 0.5);
  const writer = new SpanWriter();
  for (let row = 0, first = 0; row < height; row++) {
    const from = Math.floor(((row + 0.5) * reference.height) / height);
    while (first < spans.length && spans[first] < from) first += 4;
    for (let at = first; at < spans.length && spans[at] === from; at += 4) {
      writer.add(row, toColumn(spans[at + 1]), toColumn(spans[at + 2]), spans[at + 3]);
    }
  }
  return writer.finish();
}
