import { dilateSpans, SpanReader, type Spans, subtractSpans } from "@bedtwin/scene";
import type { Segmenter } from "../segment/segmenter.ts";

/** The cover over a zone can bend a streak into something else at its edge, so scores this near are left out too. */
const MARGIN_PX = 16;

/** Leaves out whatever a model finds in these zones, which lie as the model's images do. */
export function withIgnoredZones(segmenter: Segmenter, zones: Spans): Segmenter {
  let near: Spans | undefined;
  return {
    ...segmenter,
    async segment(...frame) {
      const seen = await segmenter.segment(...frame);
      const { columns, rows, cellPx } = seen.cells;
      const { defects } = seen;
      near ??= dilateSpans(zones, { ...frame[0], mmPerPx: 1 }, MARGIN_PX);
      for (const run = new SpanReader(near); run.next();) {
        const first = Math.floor(run.row / cellPx) * columns;
        const [start, end] = [first + Math.floor(run.start / cellPx), first + Math.ceil(run.end / cellPx)];
        for (let plane = 0; plane < defects.length; plane += columns * rows)
          defects.fill(0, plane + start, plane + end);
      }
      return { ...seen, metal: subtractSpans(seen.metal, zones) };
    },
  };
}
