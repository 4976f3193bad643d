import type { Section } from "../geometry/solid.ts";
import type { Grid } from "../grid.ts";
import { SpanReader, type Spans, SpanWriter } from "../masks/spans.ts";

/**
 * Of the pixels that are new in a layer, those under a surface that steps out by more than `stepMm` a layer.
 * Pixels alone cannot tell, since the steepest slope also gains a whole pixel now and then. But a new pixel's
 * centre lies between the outlines of the two layers, and its distances to them add up to the step.
 */
export function overhangs(fresh: Spans, below: Section, above: Section, grid: Grid, stepMm: number): Spans {
  if (fresh.length === 0) return fresh;
  // A little slack keeps a slope of exactly the limit from being decided by rounding.
  const limit = (1.02 * stepMm) / grid.mmPerPx;
  const outside = distancesTo(below, fresh, grid, 3 * limit);
  if (outside.size === 0) return fresh;
  const inside = distancesTo(above, fresh, grid, 3 * limit);
  const writer = new SpanWriter();
  for (const run = new SpanReader(fresh); run.next();) {
    for (let column = run.start; column < run.end; column++) {
      const pixel = run.row * grid.width + column;
      const step = (outside.get(pixel)?.toLine ?? Infinity) + (inside.get(pixel)?.toLine ?? Infinity);
      if (step > limit) writer.add(run.row, column, column + 1, 1);
    }
  }
  return writer.finish();
}

interface Nearest {
  toEdge: number;
  /** To the edge drawn on as a line, so that the corner between two steep faces counts as steep. */
  toLine: number;
}

/** The nearest edge of each pixel that has one within `reach`. Distances are in pixels. */
function distancesTo(section: Section, pixels: Spans, grid: Grid, reach: number): Map<number, Nearest> {
  const nearest = new Map<number, Nearest>();
  const pxPerMm = 1 / grid.mmPerPx;
  for (let edge = 0; edge < section.length; edge += 4) {
    // Here the centres of pixels are whole numbers.
    const x = section[edge] * pxPerMm - 0.5;
    const y = grid.height - section[edge + 1] * pxPerMm - 0.5;
    const dx = (section[edge + 2] - section[edge]) * pxPerMm;
    const dy = (section[edge + 1] - section[edge + 3]) * pxPerMm;
    const left = Math.ceil(x + Math.min(0, dx) - reach);
    const right = x + Math.max(0, dx) + reach;
    const top = Math.ceil(y + Math.min(0, dy) - reach);
    const bottom = y + Math.max(0, dy) + reach;
    const length = Math.sqrt(dx * dx + dy * dy);
    if (left > right || top > bottom || length < 1e-9) continue;

    for (const run = new SpanReader(pixels, top); run.next() && run.row <= bottom;) {
      const { row } = run;
      for (let column = Math.max(left, run.start); column <= right && column < run.end; column++) {
        const toLine = Math.abs((column - x) * dy - (row - y) * dx) / length;
        if (toLine > reach) continue;
        const along = ((column - x) * dx + (row - y) * dy) / length;
        const toEdge = Math.hypot(toLine, Math.max(0, -along, along - length));
        const pixel = row * grid.width + column;
        if (toEdge < (nearest.get(pixel)?.toEdge ?? reach)) nearest.set(pixel, { toEdge, toLine });
      }
    }
  }
  return nearest;
}
