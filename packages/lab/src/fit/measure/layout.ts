import { bedToImage, type Calibration, type Grid, imageToBed, type Spans } from "@bedtwin/scene";
import type { Cells, Field, Survey } from "./cells.ts";
import { median, quantile, Tally } from "./statistics.ts";

/** A lens that is sharp in the middle alone makes powder about twice as rough there as elsewhere. */
export const TOO_ROUGH = 2.5;

/** Powder is within this share of the median of the cells around it; lamps change it more slowly. */
const TOO_UNEVEN = 0.12;
const SURROUNDINGS_CELLS = 10;

/** A step of this share between neighbouring cells is the edge of the powder. */
const EDGE_STEP = 0.12;

/** The middle of the bed reaches this share of its width from the centre. */
const MIDDLE = 0.25;

/** Anything darker than this share of the bed's middle is not taken for powder. */
const TOO_DARK = 0.4;

/** Where parts fill more than this share of their surroundings, the powder between them is sooty. */
const CROWDED = 0.25;

/** A frame shows a defect when its powder varies this many times more than in the cleanest quarter of frames. */
const TOO_BLOTCHY = 1.4;
const BLOTCH_CELLS = 5;

/** What each cell of a camera's frames shows throughout a build. Every field holds 0 or 1. */
export interface Layout {
  cells: Cells;
  /** Within the bed's corners. */
  bed: Field;
  /** Within the outline of the powder, parts included. The rest is the chamber. */
  spread: Field;
  /** Unlike powder in texture or in grey. */
  odd: Field;
  /** Shows grain and nothing else. */
  powder: Field;
  /** A part, a lasting defect or their soot hides the light here. */
  hidden: Field;
}

/** Tells powder from parts, lasting defects and the chamber, by the frames alone. */
export function findLayout(cells: Cells, camera: Calibration, surveys: readonly Survey[]): Layout {
  const toBed = imageToBed(camera);
  const place = new Float64Array(2);
  const offCentre = cells.field((_, column, row) => {
    toBed((column + 0.5) * cells.widthPx, (row + 0.5) * cells.heightPx, place);
    return Math.max(Math.abs(place[0] - 0.5), Math.abs(place[1] - 0.5));
  });
  const bed = cells.field((cell) => offCentre[cell] <= 0.5);
  const level = cells.usual(surveys.map((survey) => survey.level));
  const roughness = cells.usual(surveys.map((survey) => survey.roughness));
  // Grain grows with the light and noise does not, so roughness is weighed between the two.
  const texture = cells.field((cell) => (roughness[cell] + 0.3) / Math.sqrt(level[cell] + 1));
  const onBed = texture.filter((_, cell) => bed[cell]);
  // On a full plate the median itself is metal's, so the smoothest quarter has a say.
  const roughest = TOO_ROUGH * Math.min(median(onBed), TOO_ROUGH * quantile(onBed, 0.25));
  const smooth = cells.field((cell) => (texture[cell] > roughest ? NaN : level[cell]));
  const around = cells.filter(smooth, SURROUNDINGS_CELLS, (window) => median(window.filter((at) => at >= 0)));
  const odd = cells.field((cell) => !(Math.abs(smooth[cell] / around[cell] - 1) <= TOO_UNEVEN));

  const darkest = TOO_DARK * median(level.filter((_, cell) => offCentre[cell] < MIDDLE && !odd[cell]));
  const plain = cells.field((cell) => bed[cell] && !odd[cell] && level[cell] > darkest);
  const powder = cells.field((cell) => plain[cell] && offCentre[cell] < MIDDLE);
  const reached = [...powder.keys()].filter((cell) => powder[cell]);
  for (const cell of reached) {
    for (const next of cells.beside(cell)) {
      if (powder[next] || !plain[next] || Math.abs(level[next] / level[cell] - 1) > EDGE_STEP) continue;
      powder[next] = 1;
      reached.push(next);
    }
  }
  const spread = convexHull(cells, powder);
  const hidden = new Float32Array(cells.count);
  return withParts({ cells, bed, spread, odd, powder, hidden }, hidden);
}

/** The layout once these cells are known to hold metal. */
export function withParts(layout: Layout, metal: Field): Layout {
  const { cells, spread, odd, powder } = layout;
  const parts = cells.field((cell) => metal[cell] || (odd[cell] && spread[cell]));
  const near = cells.blur(parts, 1);
  const crowding = cells.blur(parts, 6);
  const candidates = [
    cells.field((cell) => parts[cell] || (spread[cell] && (near[cell] > 0 || crowding[cell] > CROWDED))),
    parts,
  ];
  const left = (hidden: Field): number => powder.filter((is, cell) => is && !hidden[cell]).length;
  return {
    ...layout,
    powder: cells.field((cell) => powder[cell] && near[cell] === 0),
    // On a full plate, sooty powder is all the powder there is.
    hidden: candidates.find((hidden) => left(hidden) > 0.05 * cells.count) ?? parts,
  };
}

/** For each frame, whether its powder is about as even as any: free of short feed, streaks and glare. */
export function findClean(surveys: readonly Survey[], { cells, powder }: Layout): boolean[] {
  const blotchiness = surveys.map(({ level }) => {
    const grey = cells.field((cell) => powder[cell] * level[cell]);
    const [sums, weights] = [grey, powder].map((field) => cells.blur(field, BLOTCH_CELLS));
    const departures = cells.field((cell) => (level[cell] * weights[cell]) / sums[cell] - 1);
    return Math.sqrt(Tally.of(departures.filter((_, cell) => powder[cell])).variance);
  });
  const most = TOO_BLOTCHY * quantile(blotchiness.filter(Number.isFinite), 0.25);
  return blotchiness.map((each) => each <= most);
}

/** Calls back with the cell of each pixel of a mask on the bed's grid. */
export function visitCells(
  cells: Cells,
  camera: Calibration,
  grid: Grid,
  mask: Spans,
  visit: (cell: number) => void,
): void {
  const toImage = bedToImage(camera);
  const place = new Float64Array(2);
  for (let at = 0; at < mask.length; at += 4) {
    for (let column = mask[at + 1]; column < mask[at + 2]; column++) {
      toImage((column + 0.5) / grid.width, (mask[at] + 0.5) / grid.height, place);
      visit(cells.at(place[0], place[1]));
    }
  }
}

function convexHull(cells: Cells, mask: Field): Field {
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
