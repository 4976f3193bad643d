import type { Cell } from "../../packages/training/src/train/markdown.ts";

/** One measure of the comparison, for each model that it applies to. */
export interface ComparisonRow {
  measure: string;
  byModel: Record<string, Cell>;
}
