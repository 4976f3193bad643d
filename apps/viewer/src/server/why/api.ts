import type { Polygon } from "../api.ts";

/** Why one finding was raised, in words. */
export interface FindingExplanation {
  summary: string;
  /** What found it. */
  source: string;
  readings: { name: string; value: string; limit: string }[];
  /** How the policy came to its action, a sentence each. */
  ruling: string[];
  /** Only what a model found has any. */
  hasHeat: boolean;
}

export interface FindingHeatMap {
  /** Coolest first. They do not overlap. */
  bands: { colour: string; outline: Polygon[] }[];
  caption: string;
}
