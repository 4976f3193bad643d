import {
  bedToImage,
  type Calibration,
  type Grid,
  imageToBed,
  median,
  quantile,
  SpanReader,
  type Spans,
} from "@bedtwin/scene";
import type { FrameCells, CellField, CellSurvey } from "./cells.ts";

/** A lens that is sharp in the middle alone makes powder over twice as rough there as elsewhere. */
export const TOO_ROUGH = 3;

/** Powder is within this share of the median of the cells around it; lamps change it more slowly. */
const TOO_UNEVEN = 0.12;
const SURROUNDINGS_CELLS = 10;

/** A step of this share between neighbouring cells is the edge of the powder. */
const EDGE_STEP = 0.12;

/** The middle of the bed reaches this share of its width from the centre. */
const MIDDLE = 0.25;

/** Shares of the grey in the bed's middle: anything darker is the chamber, or too dim to tell from it. */
const TOO_DARK = 0.4;
const TOO_DIM = 0.6;
const BLACK = 0.12;

/** What each cell of a camera's frames shows throughout a build. */
export interface BedLayout {
  cells: FrameCells;
  /** How far from the bed's centre, from 0 to 0.5 at its edge. The other fields hold 0 or 1. */
  offCentre: CellField;
  /** Within the bed's corners. */
  bed: CellField;
  /** Within the outline of the powder, parts included. The rest is the chamber. */
  spread: CellField;
  /** Unlike powder in texture or in grey, in most frames. */
  odd: CellField;
  /** Powder in most frames, and joined to that in the middle of the bed. */
  powder: CellField;
  /** The same, and on into dim corners and over the apron, up to the first edge. */
  reach: CellField;
}

/** Tells powder from parts, lasting defects and the chamber, by the frames. No cell that is `ignored` is powder. */
export function findLayout(
  cells: FrameCells,
  camera: Calibration,
  surveys: readonly CellSurvey[],
  ignored: CellField,
): BedLayout {
  const toBed = imageToBed(camera);
  const place = new Float64Array(2);
  const offCentre = cells.field((_, column, row) => {
    toBed((column + 0.5) * cells.widthPx, (row + 0.5) * cells.heightPx, place);
    return Math.max(Math.abs(place[0] - 0.5), Math.abs(place[1] - 0.5));
  });
  const bed = cells.field((cell) => offCentre[cell] <= 0.5);
  const level = cells.usual(surveys.map((survey) => survey.level));
  const rough = cells.usual(surveys.map((survey) => findRough(cells, bed, survey)));
  const smooth = cells.field((cell) => (rough[cell] > 0.5 || ignored[cell] ? NaN : level[cell]));
  const around = cells.filter(smooth, SURROUNDINGS_CELLS, (window) => median(window.filter((at) => at >= 0)));
  const odd = cells.field((cell) => !(Math.abs(smooth[cell] / around[cell] - 1) <= TOO_UNEVEN));

  const grey = median(level.filter((_, cell) => offCentre[cell] < MIDDLE && !odd[cell]));
  const plain = cells.field((cell) => bed[cell] && !odd[cell] && level[cell] > TOO_DARK * grey);
  const joined = (start: CellField, within: CellField): CellField => {
    const field = start.slice();
    const reached = [...field.keys()].filter((cell) => field[cell]);
    for (const cell of reached) {
      for (const next of cells.beside(cell)) {
        if (field[next] || !within[next] || Math.abs(level[next] / level[cell] - 1) > EDGE_STEP) continue;
        field[next] = 1;
        reached.push(next);
      }
    }
    return field;
  };
  const powder = joined(
    cells.field((cell) => plain[cell] && offCentre[cell] < MIDDLE),
    plain,
  );
  const reach = joined(
    powder,
    cells.field((cell) => !odd[cell] && level[cell] > BLACK * grey),
  );
  const lit = cells.field((cell) => powder[cell] && level[cell] > TOO_DIM * grey);
  return {
    cells,
    bed,
    offCentre,
    spread: convexHull(cells, powder),
    odd,
    powder: lit,
    reach: convexHull(cells, reach),
  };
}

/** The cells of one frame that are too rough for powder. */
export function findRough(cells: FrameCells, bed: CellField, { level, roughness }: CellSurvey): CellField {
  // Grain grows with the light and noise does not, so roughness is weighed between the two.
  const texture = cells.field((cell) => (roughness[cell] + 0.3) / Math.sqrt(level[cell] + 1));
  const onBed = texture.filter((_, cell) => bed[cell]);
  // On a full plate the median itself is metal's, so the smoothest cells have a say.
  const roughest = TOO_ROUGH * Math.min(median(onBed), 1.8 * quantile(onBed, 0.2));
  return cells.field((cell) => texture[cell] > roughest);
}

/** Calls back with the cell of each pixel of a mask on the bed's grid. */
export function visitCells(
  cells: FrameCells,
  camera: Calibration,
  grid: Grid,
  mask: Spans,
  visit: (cell: number) => void,
): void {
  const toImage = bedToImage(camera);
  const place = new Float64Array(2);
  for (const run = new SpanReader(mask); run.next();) {
    for (let column = run.start; column < run.end; column++) {
      toImage((column + 0.5) / grid.width, (run.row + 0.5) / grid.height, place);
      visit(cells.at(place[0], place[1]));
    }
  }
}

function convexHull(cells: FrameCells, mask: CellField): CellField {
  const lines = Array.from({ length: cells.rows }, (_, row) =>
    mask.subarray(row * cells.columns, (row + 1) * cells.columns),
  );
  const first = lines.map((line) => (line.includes(1) ? line.indexOf(1) : Infinity));
  const last = lines.map((line) => (line.includes(1) ? line.lastIndexOf(1) : -Infinity));
  const filled = [...first.keys()].filter((row) => first[row] < Infinity);
  for (const top of filled) {
    for (const bottom of filled) {
      for (let row = top + 1; row < bottom; row++) {
        const share = (row - top) / (bottom - top);
        first[row] = Math.min(first[row], first[top] + share * (first[bottom] - first[top]));
        last[row] = Math.max(last[row], last[top] + share * (last[bottom] - last[top]));
      }
    }
  }
  return cells.field((_, column, row) => column >= first[row] && column <= last[row]);
}
