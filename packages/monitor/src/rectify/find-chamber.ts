import type { GreyImage } from "@bedtwin/scene";

/** The frame is judged in squares of this side. */
export const CHAMBER_CELL_PX = 8;

/** A wall is looked for this far in from each side, at this many places along it, and must show at most of them. */
const WALL = { depth: 0.25, places: 32, share: 0.84, mostSlope: 0.2, bows: [-0.02, -0.01, 0, 0.01, 0.02] };

/** In log grey: the step at the powder's edge, and how unlike the powder something beyond that must be. */
const CONTRAST = { edge: 0.09, beyond: 0.28, border: 0.12 };

/** Under this share of the usual grey, little is left but noise. */
const DARK = 0.42;

/** No lamp makes powder brighter than this share of it. */
const BRIGHT = 1.5;

export interface Chamber {
  columns: number;
  rows: number;
  /** 1 for each cell, row by row, that shows no powder. */
  cells: Uint8Array;
}

/**
 * Finds what a raw frame shows beside the powder: walls along whole sides, and dark corners. A pit can be as long and as
 * dark, so `isPit` says which cells are known to show one.
 */
export function findChamber(
  image: GreyImage,
  isPit: (column: number, row: number) => boolean = () => false,
): Chamber {
  const [columns, rows] = [image.width, image.height].map((side) => Math.ceil(side / CHAMBER_CELL_PX));
  const levels = logLevels(image, columns, rows);
  const darkest = levels.toSorted()[levels.length >> 1] + Math.log(DARK);
  const cells = new Uint8Array(levels.length);
  const sides: [length: number, span: number, cell: (along: number, depth: number) => number][] = [
    [columns, rows, (along, depth) => depth * columns + along],
    [columns, rows, (along, depth) => (rows - 1 - depth) * columns + along],
    [rows, columns, (along, depth) => along * columns + depth],
    [rows, columns, (along, depth) => along * columns + columns - 1 - depth],
  ];
  // A wall is easier to find once those that cross its ends are known.
  for (const [turn, [length, span, cell]] of [...sides, ...sides.slice(0, 2)].entries()) {
    if (turn >= sides.length && !cells.includes(1)) break;
    const isCrossed = (along: number): boolean => cells[cell(along, span >> 1)] === 1;
    const inPit = (along: number, depth: number): boolean =>
      isPit(cell(along, depth) % columns, Math.floor(cell(along, depth) / columns));
    const wall = wallAlong(
      length,
      span,
      (along, depth) => levels[cell(along, depth)],
      isCrossed,
      inPit,
      darkest,
    );
    for (let along = 0; along < length; along++) {
      const isWall = (depth: number): boolean =>
        depth <= wall(along) || (levels[cell(along, depth)] < darkest && !inPit(along, depth));
      for (let depth = 0; depth < WALL.depth * span && isWall(depth); depth++) cells[cell(along, depth)] = 1;
    }
  }
  return { columns, rows, cells };
}

/** The innermost gentle curve, right across the frame, with level powder on one side and something else on the other. */
function wallAlong(
  length: number,
  span: number,
  level: (along: number, depth: number) => number,
  isCrossed: (along: number) => boolean,
  inPit: (along: number, depth: number) => boolean,
  darkest: number,
): (along: number) => number {
  const deepest = Math.min(Math.floor(WALL.depth * span), span - 6);
  const places = Array.from({ length: WALL.places }, (_, at) =>
    Math.floor(((at + 0.5) * length) / WALL.places),
  );
  const edges = places.map((along) => {
    let [least, most] = [Infinity, -Infinity];
    return Array.from({ length: Math.max(0, deepest) }, (_, depth) => {
      const [here, powder, further] = [0, 2, 5].map((inward) => level(along, depth + inward));
      [least, most] = [Math.min(least, here), Math.max(most, here)];
      // Where another wall crosses this one, there is no powder to tell it from.
      if (isCrossed(along) || Math.max(powder, further) < darkest) return true;
      if (inPit(along, depth) && inPit(along, Math.max(0, depth - 1))) return false;
      const step = Math.abs(here - powder);
      return (
        powder < darkest + Math.log(BRIGHT / DARK) &&
        step > CONTRAST.edge + Math.abs(further - powder) &&
        Math.max(powder - least, most - powder) > CONTRAST.beyond &&
        Math.max(...[0, depth >> 2].map((outer) => Math.abs(level(along, outer) - powder))) > CONTRAST.border
      );
    });
  });
  if (edges.filter((edge) => edge.includes(true)).length <= WALL.share * WALL.places) return () => -1;
  for (let middle = deepest - 1; middle >= 0; middle--) {
    let best = {
      shown: WALL.share * WALL.places,
      curve: undefined as ((along: number) => number) | undefined,
    };
    for (
      let rise = -Math.round((WALL.mostSlope * length) / 2);
      rise <= (WALL.mostSlope * length) / 2;
      rise++
    ) {
      for (const bow of WALL.bows) {
        const curve = (along: number): number => {
          const offCentre = (2 * along) / length - 1;
          return Math.round(middle + offCentre * (rise + bow * length * offCentre));
        };
        let shown = WALL.places;
        for (let at = 0; at < WALL.places && shown > best.shown; at++) {
          const depth = curve(places[at]);
          if (!edges[at][depth] && !edges[at][depth - 1]) shown--;
        }
        if (shown > best.shown) best = { shown, curve };
      }
    }
    if (best.curve) return best.curve;
  }
  return () => -1;
}

/** The logarithm of each cell's mean, from every other pixel of every other row. */
function logLevels({ width, height, data }: GreyImage, columns: number, rows: number): Float32Array {
  const [sums, counts] = [new Float32Array(columns * rows), new Uint8Array(columns * rows)];
  for (let row = 0; row < height; row += 2) {
    const first = Math.floor(row / CHAMBER_CELL_PX) * columns;
    for (let column = 0; column < width; column += 2) {
      const cell = first + ((column / CHAMBER_CELL_PX) | 0);
      sums[cell] += data[row * width + column];
      counts[cell]++;
    }
  }
  return sums.map((sum, cell) => Math.log(sum / counts[cell] + 2));
}
