import { CHART_NAMES, chartedValue, type PartMetrics } from "@bedtwin/monitor";
import type { Extremes, PartReading } from "./api.ts";

/** A part's id, and then its value in each chart. */
const STRIDE = 1 + CHART_NAMES.length;

export function readingOf(metrics: PartMetrics): PartReading {
  const { id, areaMm2, correctedAreaMm2, referenceAreaMm2 } = metrics;
  const values = CHART_NAMES.map((name) => [name, chartedValue(name, metrics)]);
  return { id, areaMm2, correctedAreaMm2, referenceAreaMm2, ...Object.fromEntries(values) };
}

/** What the charts need of one layer, with NaN for null. A full plate of a tall build has millions of readings. */
export function packReadings(parts: PartMetrics[]): Float32Array {
  const packed = new Float32Array(STRIDE * parts.length);
  parts.forEach((part, at) => {
    packed[STRIDE * at] = part.id;
    for (let place = 0; place < CHART_NAMES.length; place++)
      packed[STRIDE * at + 1 + place] = chartedValue(CHART_NAMES[place], part) ?? NaN;
  });
  return packed;
}

/** Of one part in these layers, or else of all. */
export function extremesOf(layers: Float32Array[], part?: number): Extremes {
  const extremes: Extremes = {};
  CHART_NAMES.forEach((name, place) => {
    let [low, high] = [Infinity, -Infinity];
    for (const packed of layers) {
      for (let at = 0; at < packed.length; at += STRIDE) {
        if (part !== undefined && packed[at] !== part) continue;
        const value = packed[at + 1 + place];
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    if (low <= high) extremes[name] = [low, high];
  });
  return extremes;
}
