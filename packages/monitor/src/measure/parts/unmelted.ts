import { countPixels, type GreyImage, intersectSpans, SpanReader, type Spans } from "@bedtwin/scene";

/** Between two frames of untouched powder, noise changes a pixel by less than this share. */
const NOISE = 0.04;

/**
 * Whether a place is mostly marked as metal, and yet looks as it did before the exposure. A model can take a hole in a
 * large, bright part for dark metal.
 */
export function isUnmelted(place: Spans, metal: Spans, frame: GreyImage, before: GreyImage): boolean {
  const marked = intersectSpans(place, metal);
  if (2 * countPixels(marked) <= countPixels(place)) return false;
  let [change, grey] = [0, 0];
  for (const run = new SpanReader(marked); run.next();) {
    for (let at = run.row * frame.width + run.start, end = at + run.end - run.start; at < end; at++) {
      change += Math.abs(frame.data[at] - before.data[at]);
      grey += before.data[at];
    }
  }
  return change < NOISE * grey;
}
