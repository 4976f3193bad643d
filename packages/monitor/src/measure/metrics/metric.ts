import type { Grid, Spans } from "@bedtwin/scene";

/** One part in one layer. */
export interface PartMasks {
  /** Its reference, which is never empty. */
  planned: Spans;
  /** Its reference, moved to where the camera shows it. */
  aligned: Spans;
  /** The metal that was given to it. */
  seen: Spans;
}

/** How the viewer and the report draw a metric over height. */
export interface ChartStyle {
  title: string;
  /** For a table's head, if the title is long. */
  shortTitle?: string;
  meaning: string;
  /** With `%`, values are shares of 1. */
  unit: "%" | "mm" | "mm²";
  /** The value of a perfect layer. */
  ideal: number;
}

/** A number that says how a part's metal compares with its reference in one layer. */
export interface Metric {
  /** Null if it needs metal and none was seen. */
  measure(part: PartMasks, grid: Grid): number | null;
  /** Without this, it is only in the JSON, the store and the report's CSV. */
  chart?: ChartStyle & {
    /** What the monitor allows a large, solid section. It allows a thin or tiny one more. */
    limit(grid: Grid): number;
  };
}
