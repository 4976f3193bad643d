import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Spans } from "@bedtwin/scene";

/**
 * Stores each of a run's four numbers as its difference from the run before, one plane after another, and
 * deflates them. Outlines change little from row to row, so the planes are mostly zeros.
 */
export function packSpans(spans: Spans): Buffer {
  const runs = spans.length / 4;
  const planes = new Uint16Array(spans.length);
  for (let at = 0; at < spans.length; at++) {
    planes[(at & 3) * runs + (at >> 2)] = at < 4 ? spans[at] : spans[at] - spans[at - 4];
  }
  return deflateRawSync(planes, { level: 1 });
}

export function unpackSpans(packed: ArrayBuffer): Spans {
  const planes = new Uint16Array(new Uint8Array(inflateRawSync(packed)).buffer);
  const runs = planes.length / 4;
  const spans = new Uint16Array(planes.length);
  for (let at = 0; at < spans.length; at++) {
    spans[at] = planes[(at & 3) * runs + (at >> 2)] + (at < 4 ? 0 : spans[at - 4]);
  }
  return spans;
}
