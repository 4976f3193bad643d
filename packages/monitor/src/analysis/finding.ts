import { type DefectKind, type Grid, measureSpans, type Spans } from "@bedtwin/scene";
import type { Defect } from "../result.ts";

/** A defect, with what the decision needs to know besides. */
export interface Finding {
  defect: Defect;
  /** The start of a sentence for the operator. */
  summary: string;
  /** A deviation so large that the part is probably lost. */
  gross: boolean;
}

export function defectOf(
  kind: DefectKind,
  spans: Spans,
  grid: Grid,
  confidence: number,
  parts: number[],
): Defect {
  const { box, areaMm2 } = measureSpans(spans, grid);
  return { kind, box, areaMm2, confidence, parts, spans };
}

/** Such as "12 mm² at (80, 120) mm". */
export function sizeAndPlace({ areaMm2, box: [min, max] }: Defect): string {
  const [x, y] = [0, 1].map((axis) => Math.round((min[axis] + max[axis]) / 2));
  return `${areaMm2.toFixed(areaMm2 < 10 ? 1 : 0)} mm² at (${x}, ${y}) mm`;
}
