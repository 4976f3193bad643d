import { median, quantile } from "@bedtwin/scene";
import type { CellField } from "./cells.ts";
import type { OccupiedCells } from "./occupied-cells.ts";
import type { BedLayout } from "./layout.ts";
import { middleHalf, RunningStats, thinOut } from "./statistics.ts";

/** Neighbours within this share of a cell's grey are averaged with it, so that hard edges stay hard. */
const ALIKE = 0.03;

/** Anything on the powder that is no wider than this is not light. */
const STREAK_CELLS = 2;

const MOST_RANGES = 10;
const MOST_STRETCH = 1.6;

const FILL_SWEEPS = 150;
const OVER_RELAXATION = 1.85;

export interface Light {
  /** The grey of each cell of the frame, were the bed clean. */
  field: CellField;
  /** The mean grey of the powder. */
  grey: number;
  /** In a typical frame: from the 1st to the 99th percentile of the smoothed light on the bed, over its mean. */
  range: number;
}

/** The light that most of the frames share, carried on smoothly under their parts. */
export function measureLight(
  frames: readonly { level: CellField; cover: OccupiedCells }[],
  layout: BedLayout,
): Light {
  const { cells, spread, powder } = layout;
  // Frames are brought to one exposure first, or the median would hop between them. Each is held against all
  // in the cells that it shows, since its parts may stand on the bright side.
  const shown = frames.map(({ level, cover }) =>
    level.map((grey, cell) => (cover.hidden[cell] ? NaN : grey)),
  );
  const rough = cells.usual(shown);
  const levels = shown.map((level) => {
    const gain = median(level.map((grey, cell) => rough[cell] / grey).filter(Number.isFinite)) || 1;
    return level.map((grey) => grey * gain);
  });
  const shared = fillHidden(cells.usual(levels), layout);
  const ranges = thinOut(levels, MOST_RANGES).map((level) => {
    const own = removeTexture(
      cells.field((cell) => (level[cell] >= 0 ? level[cell] : shared[cell])),
      layout,
    );
    return rangeOf(own, layout);
  });
  const field = removeTexture(shared, layout);
  const grey = RunningStats.of(field.filter((_, cell) => powder[cell])).mean;
  const range = RunningStats.of(middleHalf(ranges, Number)).mean;
  // What frames share is flatter than any one of them, most of all when they are from several builds.
  const stretch = Math.max(1, Math.min(MOST_STRETCH, range / rangeOf(field, layout) || 1));
  return {
    field: field.map((each, cell) => (spread[cell] ? grey * (Math.max(0, each) / grey) ** stretch : each)),
    grey,
    range,
  };
}

function rangeOf(field: CellField, { cells, bed }: BedLayout): number {
  const onBed = cells.blur(cells.blur(field, 1), 1).filter((_, cell) => bed[cell]);
  return (quantile(onBed, 0.99) - quantile(onBed, 0.01)) / RunningStats.of(onBed).mean;
}

/** Stretches a membrane over the cells that no frame shows, held by the powder around them and not by the walls. */
function fillHidden(level: CellField, { cells, spread }: BedLayout): CellField {
  const hidden = cells.field((cell) => Number.isNaN(level[cell]));
  const start = median(level.filter((_, cell) => spread[cell] && !hidden[cell]));
  const field = cells.field((cell) => (hidden[cell] ? start : level[cell]));
  const holes = [...hidden.keys()]
    .filter((cell) => hidden[cell])
    .map((cell) => ({ cell, beside: cells.beside(cell).filter((next) => spread[next] || hidden[next]) }))
    .filter(({ beside }) => beside.length > 0);
  for (let sweep = 0; sweep < FILL_SWEEPS; sweep++) {
    for (const { cell, beside } of holes) {
      let sum = 0;
      for (const next of beside) sum += field[next];
      field[cell] += OVER_RELAXATION * (sum / beside.length - field[cell]);
    }
  }
  return field;
}

/** A median takes out streaks and specks that outlast the frames, and a mean what is left of the grain. */
function removeTexture(level: CellField, { cells, spread }: BedLayout): CellField {
  const medians = cells.filter(level, STREAK_CELLS, median);
  const field = cells.field((cell) => (spread[cell] ? medians[cell] : level[cell]));
  return cells.field((cell) => {
    const alike = cells.beside(cell).filter((next) => Math.abs(field[next] / field[cell] - 1) < ALIKE);
    return alike.reduce((sum, next) => sum + field[next], field[cell]) / (alike.length + 1);
  });
}
