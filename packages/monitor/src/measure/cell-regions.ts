import {
  connectedRegions,
  countPixels,
  dilateSpans,
  fillRows,
  intersectSpans,
  rowsOf,
  type Size,
  SpanReader,
  type Spans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
} from "@bedtwin/scene";
import type { FindingBasis, LimitReading } from "../grounds.ts";
import { likelyCells, scoresOf, type Segmentation, thresholdOf } from "../segment/segmenter.ts";

const LEAST_PATCHES = 3;

/**
 * Powder runs short from the bed's edge inwards. So one far from any edge needs a higher score: its distance from
 * certainty must be at most this share of the usual.
 */
const MID_BED = { fromMm: 20, doubt: 0.1 };

/** What one defect of a kind measures. Only its sure cells count towards the least sizes, and it needs one. */
interface Extent {
  /** Pieces nearer than this are one defect. Without it, all that lie in one lane along the stroke are. */
  joinMm?: number;
  areaMm2?: number;
  /** How much of the stroke, and of the blade's length, it must cover. */
  alongMm?: number;
  acrossMm?: number;
}

const SPOT: Extent = { joinMm: 4 };
const PATCH: Extent = { joinMm: 15, areaMm2: 30 };

const EXTENTS: Record<SurfaceDefect, Extent> = {
  "super-elevation": SPOT,
  streak: { alongMm: 24 },
  hopping: { joinMm: PATCH.joinMm, acrossMm: 25 },
  "short-feed": PATCH,
  debris: SPOT,
  spatter: PATCH,
  anomaly: PATCH,
};

export interface CellRegion {
  kind: SurfaceDefect;
  /** In cells, with the stroke along the rows. */
  cells: Spans;
  /** The mean score of its cells. */
  confidence: number;
  basis: FindingBasis;
}

/** Groups the cells that score highly into defects, and keeps those with enough evidence for their kind. */
export function cellRegions(segmentation: Segmentation, mmPerPx: number): CellRegion[] {
  const regions = SURFACE_DEFECTS.flatMap((kind) =>
    regionsOfKind(kind, segmentation, mmPerPx, thresholdOf(kind, segmentation)),
  );
  return regions.filter((region) => !regions.some((other) => explains(other, region)));
}

/**
 * Whether a region is only another view of this one. A model scores every disturbance as an anomaly, so that is
 * reported only where it has no name. And what lies mostly within a likelier kind is that kind.
 */
function explains(other: CellRegion, { kind, cells, confidence }: CellRegion): boolean {
  if (other.kind === kind || other.kind === "anomaly") return false;
  const shared = countPixels(intersectSpans(cells, other.cells));
  if (kind === "anomaly") return shared > 0 && other.kind !== "spatter";
  return other.confidence > confidence && 2 * shared > countPixels(cells);
}

/** `sure` is the score that a cell needs to count towards a defect's size. */
export function regionsOfKind(
  kind: SurfaceDefect,
  segmentation: Segmentation,
  mmPerPx: number,
  sure: number,
): CellRegion[] {
  const { columns, rows, cellPx } = segmentation.cells;
  const cellMm = cellPx * mmPerPx;
  const scores = scoresOf(kind, segmentation);
  const likely = likelyCells(scores, columns);
  if (likely.length === 0) return [];
  const { joinMm, areaMm2 = 0, alongMm = 0, acrossMm = 0 } = EXTENTS[kind];
  const grid = { width: columns, height: rows, mmPerPx: cellMm };
  const reach =
    joinMm === undefined
      ? lanesOf(likely, columns)
      : dilateSpans(likely, grid, Math.round(joinMm / 2 / cellMm));
  return connectedRegions(reach).flatMap((group) => {
    const cells = intersectSpans(rowsOf(likely, group), group);
    const isMidBed = kind === "short-feed" && insetOf(cells, grid) * cellMm > MID_BED.fromMm;
    const needed = isMidBed ? 1 - (1 - sure) * MID_BED.doubt : sure;
    const found = measureScores(cells, scores, columns, needed);
    const readings: LimitReading[] = [
      { name: "Highest score", value: found.highest, limit: needed },
      { name: "Area with such a score", value: found.sure * cellMm ** 2, limit: areaMm2, unit: "mm²" },
      { name: "Length along the stroke", value: found.columns * cellMm, limit: alongMm, unit: "mm" },
      { name: "Length across the stroke", value: found.rows * cellMm, limit: acrossMm, unit: "mm" },
    ];
    if (readings.some(({ value, limit }) => value < limit)) return [];
    const basis: FindingBasis = {
      source: "model",
      scoredAs: kind,
      readings: readings.filter(({ limit }) => limit > 0),
    };
    return { kind, cells, confidence: found.mean, basis };
  });
}

/** The online-monitoring paper's rule for a classifier: a kind counts once three patches show it, however faintly. */
export function patchRegions({ cells: { columns, rows }, defects }: Segmentation): CellRegion[] {
  return SURFACE_DEFECTS.flatMap((kind, plane) => {
    const scores = defects.subarray(plane * columns * rows, (plane + 1) * columns * rows);
    const patches = likelyCells(scores, columns, Number.MIN_VALUE);
    const readings = [{ name: "Patches of this kind", value: countPixels(patches), limit: LEAST_PATCHES }];
    if (readings[0].value < LEAST_PATCHES) return [];
    return connectedRegions(patches).map((cells) => ({
      kind,
      cells,
      confidence: measureScores(cells, scores, columns, 0).mean,
      basis: { source: "model", scoredAs: kind, readings },
    }));
  });
}

/** How many cells lie between a region and the nearest edge. */
function insetOf(cells: Spans, { width, height }: Size): number {
  let inset = Infinity;
  for (const run = new SpanReader(cells); run.next();)
    inset = Math.min(inset, run.row, height - 1 - run.row, run.start, width - run.end);
  return inset;
}

/** One nick in the blade marks a whole lane, however often the mark fades on the way. */
function lanesOf(cells: Spans, columns: number): Spans {
  return fillRows(cells, { from: 0, to: columns });
}

/** A region's mean and highest score, and how many sure cells it has, in how many different columns and rows. */
function measureScores(
  cells: Spans,
  scores: Float32Array,
  width: number,
  least: number,
): Record<"mean" | "highest" | "sure" | "columns" | "rows", number> {
  const [columns, rows] = [new Set<number>(), new Set<number>()];
  let [sum, highest, sure] = [0, 0, 0];
  for (const run = new SpanReader(cells); run.next();) {
    for (let column = run.start; column < run.end; column++) {
      const score = scores[run.row * width + column];
      sum += score;
      highest = Math.max(highest, score);
      if (score < least) continue;
      sure++;
      columns.add(column);
      rows.add(run.row);
    }
  }
  return { mean: sum / countPixels(cells), highest, sure, columns: columns.size, rows: rows.size };
}
