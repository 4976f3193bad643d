import type { Limits } from "@bedtwin/monitor";
import type { Metric } from "../../server/api.ts";
import { number } from "../words.ts";

interface Description {
  name: string;
  meaning: string;
  /** The value of a perfect layer. */
  ideal: number;
  limits(limits: Limits): number[];
  text(value: number, digits?: 0 | 1): string;
}

export const METRICS: Record<Metric, Description> = {
  area: {
    name: "Area",
    meaning: "How much more metal was seen than planned, without the camera's bias",
    ideal: 0,
    limits: ({ areaShare }) => [-areaShare, areaShare],
    text: (share, digits = 1) => `${share > 0 ? "+" : ""}${number(100 * share, digits)}%`,
  },
  centroid: {
    name: "Centroid",
    meaning: "How far the metal's centroid is from the reference's",
    ideal: 0,
    limits: ({ centroidMm }) => [centroidMm],
    text: (mm, digits = 1) => `${number(mm, digits ? 2 : 1)} mm`,
  },
  match: {
    name: "Match",
    meaning: "100% minus the share of the reference's area on which metal and reference disagree",
    ideal: 1,
    limits: ({ match }) => [match],
    text: (share, digits = 1) => `${number(100 * share, digits)}%`,
  },
};

export function metricText(metric: Metric, value: number | null | undefined): string {
  return typeof value === "number" ? METRICS[metric].text(value) : "–";
}
