import type { PartMetrics } from "@bedtwin/monitor";
import type { Extremes, Reading } from "./api.ts";

const METRICS = ["area", "centroid", "match"] as const;
/** A part's id, and then its metrics. */
const STRIDE = 1 + METRICS.length;

export function readingOf(metrics: PartMetrics): Reading {
  const { id, areaMm2, correctedAreaMm2, referenceAreaMm2, centroidDistanceMm, match } = metrics;
  const area = referenceAreaMm2 > 0 ? (correctedAreaMm2 ?? areaMm2) / referenceAreaMm2 - 1 : null;
  return { id, areaMm2, referenceAreaMm2, area, centroid: centroidDistanceMm, match };
}

/** What the charts need of one layer, with NaN for null. A full plate of a tall build has millions of readings. */
export function packReadings(parts: PartMetrics[]): Float32Array {
  const packed = new Float32Array(STRIDE * parts.length);
  parts.forEach((part, at) => {
    const { id, area, centroid, match } = readingOf(part);
    packed[STRIDE * at] = id;
    packed[STRIDE * at + 1] = area ?? NaN;
    packed[STRIDE * at + 2] = centroid ?? NaN;
    packed[STRIDE * at + 3] = match ?? NaN;
  });
  return packed;
}

/** Of one part in these layers, or else of all. */
export function extremesOf(layers: Float32Array[], part?: number): Extremes {
  const extremes: Extremes = {};
  METRICS.forEach((metric, place) => {
    let [low, high] = [Infinity, -Infinity];
    for (const packed of layers) {
      for (let at = 0; at < packed.length; at += STRIDE) {
        if (part !== undefined && packed[at] !== part) continue;
        const value = packed[at + 1 + place];
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    if (low <= high) extremes[metric] = [low, high];
  });
  return extremes;
}
