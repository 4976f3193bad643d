import { SpanReader, type Spans, subtractSpans } from "@bedtwin/scene";
import type { Segmenter } from "../segment/segmenter.ts";

/** Leaves out whatever a model finds in these zones, which lie as the model's images do. */
export function ignoreZones(segmenter: Segmenter, zones: Spans): Segmenter {
  return {
    ...segmenter,
    async segment(...frame) {
      const seen = await segmenter.segment(...frame);
      const { columns, rows, cellPx } = seen.cells;
      const { defects } = seen;
      for (const run = new SpanReader(zones); run.next();) {
        const first = Math.floor(run.row / cellPx) * columns;
        const [start, end] = [first + Math.floor(run.start / cellPx), first + Math.ceil(run.end / cellPx)];
        for (let plane = 0; plane < defects.length; plane += columns * rows)
          defects.fill(0, plane + start, plane + end);
      }
      return { ...seen, metal: subtractSpans(seen.metal, zones) };
    },
  };
}
