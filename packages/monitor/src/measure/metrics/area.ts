// Area is no entry in the list of metrics: it is three fields, and is corrected for the camera's bias over many layers.
import type { PartMetrics } from "../../result.ts";
import type { ChartStyle } from "./metric.ts";

/** The share by which a part's area may be off. */
export const AREA_SHARE = 0.1;

export const AREA_CHART: ChartStyle = {
  title: "Area",
  meaning: "How much more metal was seen than planned, without the camera's bias",
  unit: "%",
  ideal: 0,
};

/** The share by which a part exceeds its reference, without the camera's bias. */
export function areaExcess({ areaMm2, correctedAreaMm2, referenceAreaMm2 }: PartMetrics): number | null {
  return referenceAreaMm2 > 0 ? (correctedAreaMm2 ?? areaMm2) / referenceAreaMm2 - 1 : null;
}
