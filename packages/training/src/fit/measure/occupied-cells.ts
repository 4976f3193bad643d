import { median } from "@bedtwin/scene";
import type { CellField, CellSurvey } from "./cells.ts";
import type { BedLayout } from "./layout.ts";
import { RunningStats } from "./statistics.ts";

/** Where parts fill more than this share of their surroundings, the powder between them is sooty. */
const CROWDED = 0.25;
const SOOT_CELLS = 6;

/** The share of a frame that must show the light. On a full plate, sooty powder is all the powder there is. */
const LEAST_SEEN = 0.05;

/** A frame shows a defect when its powder varies this many times more than in most frames. */
const TOO_BLOTCHY = 2;
const BLOTCH_CELLS = 5;

/** What one frame's parts and defects leave to be measured. Both fields hold 0 or 1. */
export interface OccupiedCells {
  /** Shows grain and nothing else. */
  powder: CellField;
  /** A part, a defect or their soot hides the light here. */
  hidden: CellField;
}

/** `things` marks the cells that hold something other than powder. */
export function occupiedCellsOf({ cells, spread, powder }: BedLayout, things: CellField): OccupiedCells {
  const near = cells.blur(things, 1);
  const crowding = cells.blur(things, SOOT_CELLS);
  const sooty = cells.field(
    (cell) => things[cell] || (spread[cell] && (near[cell] > 0 || crowding[cell] > CROWDED)),
  );
  const seen = powder.filter((is, cell) => is && !sooty[cell]).length;
  return {
    powder: cells.field((cell) => powder[cell] && near[cell] === 0),
    hidden: seen > LEAST_SEEN * cells.count ? sooty : things,
  };
}

/** For each frame, whether its powder is about as even as that of most: no short feed, no glare, not blank. */
export function findEvenFrames(
  { cells }: BedLayout,
  surveys: readonly CellSurvey[],
  covers: readonly OccupiedCells[],
): boolean[] {
  const blotchiness = surveys.map(({ level }, frame) => {
    const { powder } = covers[frame];
    const grey = cells.field((cell) => powder[cell] * level[cell]);
    const [sums, weights] = [grey, powder].map((field) => cells.blur(field, BLOTCH_CELLS));
    const departures = cells.field((cell) => (level[cell] * weights[cell]) / sums[cell] - 1);
    return Math.sqrt(RunningStats.of(departures.filter((_, cell) => powder[cell])).variance);
  });
  const most = TOO_BLOTCHY * median(blotchiness.filter(Number.isFinite));
  return blotchiness.map((each) => each <= most);
}
