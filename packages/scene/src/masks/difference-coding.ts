// A form of a mask that compresses well. Stores hold it, so it must not change.
import { countRuns, type Spans } from "./spans.ts";

/**
 * Each of a run's four numbers as its difference from the run before, one plane after another. Outlines change little
 * from row to row, so the planes are mostly zeros.
 */
export function toDifferences(spans: Spans): Uint16Array {
  const runs = countRuns(spans);
  const planes = new Uint16Array(spans.length);
  for (let at = 0; at < spans.length; at++) {
    planes[(at & 3) * runs + (at >> 2)] = at < 4 ? spans[at] : spans[at] - spans[at - 4];
  }
  return planes;
}

export function fromDifferences(planes: Uint16Array): Spans {
  const spans = new Uint16Array(planes.length);
  const runs = countRuns(spans);
  for (let at = 0; at < spans.length; at++) {
    spans[at] = planes[(at & 3) * runs + (at >> 2)] + (at < 4 ? 0 : spans[at - 4]);
  }
  return spans;
}
