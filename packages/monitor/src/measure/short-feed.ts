import { fillRows, type GreyImage, median, runAt, SpanReader, type Spans } from "@bedtwin/scene";
import type { RecoatDirection } from "../result.ts";

/** A starved band is at least this wide, and the powder lasted for at least this share of the stroke. */
const BAND = { widthMm: 2.5, fed: 0.4 };

// Everything here is as the model saw it, in cells, with the stroke along the rows.

/** Undefined if only the stroke's axis is known. */
function isRightwards(stroke: RecoatDirection): boolean | undefined {
  return stroke === "x" || stroke === "y" ? undefined : stroke === "+x" || stroke === "-y";
}

/** A model sees where the powder ran out, and the parts left bare. The rest of each such lane is short too. */
export function toEndOfStroke(cells: Spans, columns: number, stroke: RecoatDirection): Spans {
  const rightwards = isRightwards(stroke);
  if (rightwards === undefined) return cells;
  return fillRows(cells, rightwards ? { to: columns } : { from: 0 });
}

/** Whether a streak is a narrow short feed. A nick marks the whole stroke, and a starved band only its end. */
export function isStarvedBand(
  cells: Spans,
  cellPx: number,
  bed: GreyImage,
  mmPerPx: number,
  stroke: RecoatDirection,
): boolean {
  const rightwards = isRightwards(stroke);
  if (rightwards === undefined) return false;
  let [left, right] = [Infinity, 0];
  for (const run = new SpanReader(cells); run.next();) {
    left = Math.min(left, run.start * cellPx);
    right = Math.max(right, Math.min(bed.width, run.end * cellPx));
  }
  const [fedPx, beyondPx] = rightwards ? [left, bed.width - right] : [bed.width - right, left];
  if (fedPx < BAND.fed * bed.width || beyondPx > cellPx) return false;

  // Cells are too coarse to tell the two by width, so count the lanes that are nearer the darkest than the sides.
  const top = Math.max(0, (runAt(cells, 0).row - 1) * cellPx);
  const bottom = Math.min(bed.height, (runAt(cells, -1).row + 2) * cellPx);
  const greys = Array.from({ length: bottom - top }, (_, lane) => {
    const first = (top + lane) * bed.width;
    return median(bed.data.subarray(first + left, first + right));
  });
  const halfway = (Math.min(...greys) + (greys[0] + greys.at(-1)!) / 2) / 2;
  return greys.filter((grey) => grey < halfway).length * mmPerPx >= BAND.widthMm;
}
