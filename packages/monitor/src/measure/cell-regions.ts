import {
  connectedRegions,
  countPixels,
  dilateSpans,
  fillRows,
  intersectSpans,
  rowsOf,
  SpanReader,
  type Spans,
  SpanWriter,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { Basis, LimitReading } from "../grounds.ts";
import type { Segmentation } from "../segment/segmenter.ts";

/** A cell belongs to a defect from this score. */
const LIKELY = 0.5;

const LEAST_PATCHES = 3;

/** What it takes to report a defect of one kind. */
interface Evidence {
  /** Pieces nearer than this are one defect. */
  joinMm: number;
  /** The score from which a cell is sure. It needs one such cell, and the sizes below count only those. */
  sure: number;
  /** A kind that looks the same when small. A cell whose doubt lies wholly between the two is sure enough. */
  alike?: SurfaceDefect;
  areaMm2?: number;
  /** How much of the stroke, and of the blade's length, they must cover. */
  alongMm?: number;
  acrossMm?: number;
}

const EVIDENCE: Record<SurfaceDefect, Evidence> = {
  "super-elevation": { joinMm: 4, sure: 0.8 },
  streak: { joinMm: 0, sure: 0.9, alongMm: 20 },
  hopping: { joinMm: 10, sure: 0.9, acrossMm: 25 },
  "short-feed": { joinMm: 15, sure: 0.96, areaMm2: 45 },
  debris: { joinMm: 3, sure: 0.85, alike: "super-elevation" },
  spatter: { joinMm: 15, sure: 0.9, areaMm2: 25 },
  anomaly: { joinMm: 10, sure: 0.95, areaMm2: 40 },
};

export interface CellRegion {
  kind: SurfaceDefect;
  /** In cells, with the stroke along the rows. */
  cells: Spans;
  /** The mean score of its cells. */
  confidence: number;
  basis: Basis;
}

/** Groups the cells that score highly into defects, and keeps those with enough evidence for their kind. */
export function cellRegions(
  { cells: layout, defects, lumps, thresholds }: Segmentation,
  mmPerPx: number,
): CellRegion[] {
  const { columns, rows } = layout;
  const cellMm = layout.cellPx * mmPerPx;
  const grid = { width: columns, height: rows, mmPerPx: cellMm };
  const planeOf = (kind: SurfaceDefect): Float32Array =>
    defects.subarray(SURFACE_DEFECTS.indexOf(kind) * columns * rows).subarray(0, columns * rows);
  const regions = SURFACE_DEFECTS.flatMap((kind, plane): CellRegion[] => {
    const scores = planeOf(kind);
    const likely = likelyCells(scores, columns);
    if (likely.length === 0) return [];
    const sure = thresholds?.[plane] ?? EVIDENCE[kind].sure;
    const { joinMm, alike, areaMm2 = 0, alongMm = 0, acrossMm = 0 } = EVIDENCE[kind];
    const rival = alike && { scores: planeOf(alike), sure: EVIDENCE[alike].sure };
    const isSure = (cell: number): boolean =>
      scores[cell] >= sure ||
      (rival !== undefined && rival.scores[cell] < rival.sure && scores[cell] + rival.scores[cell] >= 1);
    const scoreAt = (cell: number): LimitReading =>
      scores[cell] >= sure
        ? { name: "Highest score", value: scores[cell], limit: sure }
        : { name: `Score, with that for ${alike}`, value: scores[cell] + rival!.scores[cell], limit: 1 };
    const reach =
      kind === "streak"
        ? lanesOf(likely, columns)
        : dilateSpans(likely, grid, Math.round(joinMm / 2 / cellMm));
    return connectedRegions(reach).flatMap((group) => {
      const cells = intersectSpans(rowsOf(likely, group), group);
      const found = survey(cells, scores, columns, isSure);
      const sizes: LimitReading[] = [
        {
          name: "Area with such a score",
          value: found.sure.length * cellMm ** 2,
          limit: areaMm2,
          unit: "mm²",
        },
        { name: "Length along the stroke", value: found.columns * cellMm, limit: alongMm, unit: "mm" },
        { name: "Length across the stroke", value: found.rows * cellMm, limit: acrossMm, unit: "mm" },
      ];
      if (found.sure.length === 0 || sizes.some(({ value, limit }) => value < limit)) return [];
      const [best] = found.sure
        .filter((cell) => kind !== "debris" || !lumps?.has(cell))
        .sort((a, b) => scores[b] - scores[a]);
      const basis: Basis =
        best === undefined
          ? { source: "small-lump", readings: lumps!.get(found.sure[0])! }
          : {
              source: "model",
              scoredAs: kind,
              readings: [scoreAt(best), ...sizes.filter(({ limit }) => limit > 0)],
            };
      return { kind, cells, confidence: found.mean, basis };
    });
  });
  // A model scores every disturbance as an anomaly, so only those that have no name are reported as one.
  const named = uniteSpans(
    regions.filter(({ kind }) => kind !== "anomaly" && kind !== "spatter").map(({ cells }) => cells),
  );
  return regions.filter(({ kind, cells }) => kind !== "anomaly" || intersectSpans(cells, named).length === 0);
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
      confidence: survey(cells, scores, columns, () => true).mean,
      basis: { source: "model", scoredAs: kind, readings },
    }));
  });
}

function likelyCells(scores: Float32Array, columns: number, least = LIKELY): Spans {
  const writer = new SpanWriter();
  for (let cell = 0; cell < scores.length; cell++) {
    if (!(scores[cell] >= least)) continue;
    const column = cell % columns;
    writer.add((cell - column) / columns, column, column + 1, 1);
  }
  return writer.finish();
}

/** One nick in the blade marks a whole lane, however often the mark fades on the way. */
function lanesOf(cells: Spans, columns: number): Spans {
  return fillRows(cells, { from: 0, to: columns });
}

/** A region's mean score, and its sure cells, with how many different columns and rows they lie in. */
function survey(
  cells: Spans,
  scores: Float32Array,
  width: number,
  isSure: (cell: number) => boolean,
): { mean: number; sure: number[]; columns: number; rows: number } {
  const [columns, rows] = [new Set<number>(), new Set<number>()];
  const sure: number[] = [];
  let sum = 0;
  for (const run = new SpanReader(cells); run.next();) {
    for (let column = run.start; column < run.end; column++) {
      const cell = run.row * width + column;
      sum += scores[cell];
      if (!isSure(cell)) continue;
      sure.push(cell);
      columns.add(column);
      rows.add(run.row);
    }
  }
  return { mean: sum / countPixels(cells), sure, columns: columns.size, rows: rows.size };
}
