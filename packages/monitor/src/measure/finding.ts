import {
  type DefectKind,
  type Grid,
  mapSpans,
  measureSpans,
  outline,
  type Point,
  sizeAcross,
  type Spans,
  toMm,
} from "@bedtwin/scene";
import type { FindingBasis } from "../grounds.ts";
import type { Defect, IncidentKind } from "../result.ts";

/** Something that one frame shows, with what the decision needs to know of it. */
export interface FrameFinding {
  kind: IncidentKind;
  /** Absent for a problem of the camera. */
  defect?: Defect;
  /** The start of a sentence for the operator. */
  summary: string;
  basis: FindingBasis;
  /** Better advice than the usual for its kind. */
  suggestion?: string;
  /** A deviation so large that the part is probably lost. */
  gross?: boolean;
  /** A deviation that the edges of several layers show, and not this frame alone. */
  isCreep?: boolean;
}

export function defectOf(
  kind: DefectKind,
  spans: Spans,
  grid: Grid,
  confidence: number,
  parts: number[],
): Defect {
  const region = measureSpans(spans, grid);
  const { box, areaMm2 } = region;
  return {
    kind,
    box,
    outline: outlineMm(spans, grid),
    sizeMm: sizeAcross(region),
    areaMm2,
    confidence,
    parts,
    spans,
  };
}

function outlineMm(spans: Spans, grid: Grid): Point[][] {
  return outline(mapSpans(spans, () => 1))
    .flat()
    .map((ring) =>
      Array.from({ length: ring.length / 2 }, (_, at): Point => {
        const [x, y] = toMm(grid, ring[2 * at], ring[2 * at + 1]);
        return [Math.round(100 * x) / 100, Math.round(100 * y) / 100];
      }),
    );
}

/** Such as "12 mm² at (80, 120) mm". */
export function sizeAndPlace({ areaMm2, box: [min, max] }: Defect): string {
  const [x, y] = [0, 1].map((axis) => Math.round((min[axis] + max[axis]) / 2));
  return `${areaText(areaMm2)} at (${x}, ${y}) mm`;
}

export function areaText(areaMm2: number): string {
  return `${areaMm2.toFixed(areaMm2 < 10 ? 1 : 0)} mm²`;
}
