import { clamp, type Grid, type Spans, toSpans } from "@bedtwin/scene";

/** The pixels within any of some polygons. Each is x, y, x, y, … on the grid, and is filled by the even-odd rule. */
export function polygonSpans(polygons: readonly (readonly number[])[], { width, height }: Grid): Spans {
  const pixels = new Uint8Array(width * height);
  for (const polygon of polygons) {
    const crossings = new Map<number, number[]>();
    for (let at = 0; at < polygon.length; at += 2) {
      const [x0, y0, x1, y1] = [0, 1, 2, 3].map((step) => polygon[(at + step) % polygon.length]);
      const [first, end] = [Math.min(y0, y1), Math.max(y0, y1)].map((y) => clamp(Math.round(y), 0, height));
      for (let row = first; row < end; row++) {
        const columns = crossings.get(row) ?? crossings.set(row, []).get(row)!;
        columns.push(clamp(Math.round(x0 + ((row + 0.5 - y0) / (y1 - y0)) * (x1 - x0)), 0, width));
      }
    }
    for (const [row, columns] of crossings) {
      columns.sort((a, b) => a - b);
      for (let at = 0; at < columns.length; at += 2)
        pixels.fill(1, row * width + columns[at], row * width + columns[at + 1]);
    }
  }
  return toSpans(pixels, width);
}
