import type { Field } from "./cells.ts";
import type { Layout } from "./layout.ts";
import { median, quantile, Tally } from "./statistics.ts";

/** Neighbours within this share of a cell's grey are averaged with it, so that hard edges stay hard. */
const ALIKE = 0.03;

/** Anything on the powder that is no wider than this is not light. */
const STREAK_CELLS = 2;

const FILL_SWEEPS = 150;
const OVER_RELAXATION = 1.85;

export interface Light {
  /** The grey of each cell of the frame, were the bed clean. */
  field: Field;
  /** The mean grey of the powder. */
  grey: number;
  /** From the 1st to the 99th percentile of the smoothed light on the bed, over its mean. */
  range: number;
}

/** The light that most of the frames share, carried on smoothly under their parts. */
export function measureLight(levels: readonly Field[], layout: Layout): Light {
  const { cells, bed, powder } = layout;
  // Frames are brought to one exposure first, or the median would hop between them.
  const greys = levels.map((level) => median(level.filter((_, cell) => powder[cell])) || 1);
  const usualGrey = median(greys);
  const level = cells.usual(levels.map((each, frame) => each.map((at) => (at * usualGrey) / greys[frame])));
  const field = removeTexture(fillHidden(level, layout), layout);
  const onBed = cells.blur(cells.blur(field, 1), 1).filter((_, cell) => bed[cell]);
  return {
    field,
    grey: Tally.of(field.filter((_, cell) => powder[cell])).mean,
    range: (quantile(onBed, 0.99) - quantile(onBed, 0.01)) / Tally.of(onBed).mean,
  };
}

/** Stretches a membrane over the hidden cells, held by the powder around them and not by the walls. */
function fillHidden(level: Field, { cells, spread, hidden }: Layout): Field {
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
function removeTexture(level: Field, { cells, spread }: Layout): Field {
  const medians = cells.filter(level, STREAK_CELLS, median);
  const field = cells.field((cell) => (spread[cell] ? medians[cell] : level[cell]));
  return cells.field((cell) => {
    const alike = cells.beside(cell).filter((next) => Math.abs(field[next] / field[cell] - 1) < ALIKE);
    return alike.reduce((sum, next) => sum + field[next], field[cell]) / (alike.length + 1);
  });
}
