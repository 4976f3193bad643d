import { fillRows, intersectSpans, SpanReader, type Spans } from "@bedtwin/scene";
import type { RecoatDirection } from "../result.ts";
import { likelyCells, scoresOf, type Segmentation } from "../segment/segmenter.ts";
import type { CellRegion } from "./cell-regions.ts";

// Everything here is as the model saw it, in cells, with the stroke along the rows.

/** A plain streak has a far lower score for short feed. */
const POSSIBLE = 0.1;

/** Undefined if only the stroke's axis is known. */
function isRightwards(stroke: RecoatDirection): boolean | undefined {
  return stroke === "x" || stroke === "y" ? undefined : stroke === "+x" || stroke === "-y";
}

/** A model sees where the powder ran out, and the parts left bare. The rest of each such lane is short too. */
export function extendToEndOfStroke(cells: Spans, columns: number, stroke: RecoatDirection): Spans {
  const rightwards = isRightwards(stroke);
  if (rightwards === undefined) return cells;
  return fillRows(cells, rightwards ? { to: columns } : { from: 0 });
}

/**
 * Whether a streak or an anomaly is a narrow short feed. The model cannot tell, as it sees neither the whole stroke nor
 * its direction. So it is one if it begins in the stroke's second half, runs to its end, and may be short of powder.
 */
export function isNarrowShortFeed(
  { kind, cells }: CellRegion,
  segmentation: Segmentation,
  stroke: RecoatDirection,
): boolean {
  const rightwards = isRightwards(stroke);
  if (rightwards === undefined || (kind !== "streak" && kind !== "anomaly")) return false;
  const { columns } = segmentation.cells;
  let [left, right] = [columns, 0];
  for (const run = new SpanReader(cells); run.next();)
    [left, right] = [Math.min(left, run.start), Math.max(right, run.end)];
  const [fed, beyond] = rightwards ? [left, columns - right] : [columns - right, left];
  const short = likelyCells(scoresOf("short-feed", segmentation), columns, POSSIBLE);
  return 2 * fed >= columns && beyond <= 1 && intersectSpans(cells, short).length > 0;
}
