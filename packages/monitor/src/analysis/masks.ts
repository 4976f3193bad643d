import { combineSpans, dilateSpans, type Grid, type GreyImage, SpanWriter, type Spans } from "@bedtwin/scene";

export const NOTHING: Spans = new Uint16Array();

/** The pixels of `mask` that `other` covers too, with their values from `mask`. */
export function within(mask: Spans, other: Spans): Spans {
  if (mask.length === 0 || other.length === 0) return NOTHING;
  return combineSpans(mask, other, (a, b) => (b ? a : 0));
}

export function without(mask: Spans, other: Spans): Spans {
  if (mask.length === 0 || other.length === 0) return mask;
  return combineSpans(mask, other, (a, b) => (b ? 0 : a));
}

/** Each pixel of a mask whose neighbour, the given number of rows below, is in the mask too. */
function backedBy(mask: Spans, rows: number): Spans {
  return within(mask, movedDown(mask, -rows));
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
  return core.length === 0 ? NOTHING : within(mask, dilateSpans(movedDown(core, radius), grid, radius));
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
    const edge = without(mask, movedDown(mask, rows));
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

export function transposeImage({ width, height, data }: GreyImage): GreyImage {
  const turned = new Uint8Array(data.length);
  // Bands of rows keep both images in the cache.
  for (let band = 0; band < height; band += 32) {
    const rows = Math.min(32, height - band);
    for (let column = 0; column < width; column++) {
      let from = band * width + column;
      for (let to = column * height + band, end = to + rows; to < end; to++, from += width)
        turned[to] = data[from];
    }
  }
  return { width: height, height: width, data: turned };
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
  const firstRunFrom = (row: number): number => {
    let [low, high] = [0, large.length / 4];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (large[4 * middle] < row) low = middle + 1;
      else high = middle;
    }
    return 4 * low;
  };
  return large.subarray(firstRunFrom(small[0]), firstRunFrom(small[small.length - 4] + 1));
}
