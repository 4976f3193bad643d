import { type Disc, inDiscRadii, isAlike } from "./discs.ts";
import { distance, type ImagePoint } from "./geometry.ts";

/** Fewer discs than this fall into rows and columns by chance, as a plate's holes do. */
const LEAST_DISCS = 9;
const LEAST_SEEN = 0.7;

export interface Dot {
  disc: Disc;
  /** Its column and row, from any dot and along either axis. */
  cell: ImagePoint;
}

/** The groups of discs that stand in square rows and columns; the largest first. */
export function findDotGrids(discs: readonly Disc[]): Dot[][] {
  const free = new Set(discs.filter(({ seen }) => seen >= LEAST_SEEN));
  const lattices: Dot[][] = [];
  for (const seed of free) {
    const lattice = grow(seed, [...free]);
    if (lattice.length < LEAST_DISCS) continue;
    for (const { disc } of lattice) free.delete(disc);
    lattices.push(lattice);
  }
  return lattices.sort((a, b) => b.length - a.length);
}

/** How many columns and rows a lattice spans. */
export function dotGridSize(lattice: readonly Dot[]): number[] {
  return [0, 1].map((axis) => {
    const places = lattice.map(({ cell }) => cell[axis]);
    return Math.max(...places) - Math.min(...places) + 1;
  });
}

/**
 * Each dot predicts its neighbours from the steps that led to it, so the grid follows perspective and lens distortion.
 */
function grow(seed: Disc, discs: Disc[]): Dot[] {
  const steps = firstSteps(seed, discs);
  if (!steps) return [];
  const dots = [{ disc: seed, cell: [0, 0] as ImagePoint, steps }];
  for (const { disc, cell, steps: known } of dots) {
    for (const [axis, way] of [
      [0, 1],
      [0, -1],
      [1, 1],
      [1, -1],
    ]) {
      const next = cell.with(axis, cell[axis] + way) as ImagePoint;
      if (dots.some((dot) => distance(dot.cell, next) === 0)) continue;
      const [x, y] = known[axis];
      const expected: ImagePoint = [disc.centre[0] + way * x, disc.centre[1] + way * y];
      const slack = 0.25 * Math.hypot(...inDiscRadii(disc, known[axis]));
      const found = discs.find(
        (other) =>
          isAlike(disc, other) && Math.hypot(...inDiscRadii(disc, step(expected, other.centre))) < slack,
      );
      if (!found || dots.some((dot) => dot.disc === found)) continue;
      const taken = way > 0 ? step(disc.centre, found.centre) : step(found.centre, disc.centre);
      dots.push({ disc: found, cell: next, steps: known.with(axis, taken) });
    }
  }
  return dots.map(({ disc, cell }) => ({ disc, cell }));
}

/** To the nearest neighbour, and to one as far off at a right angle. */
function firstSteps(seed: Disc, discs: Disc[]): ImagePoint[] | undefined {
  const [first, ...others] = discs
    .filter((disc) => disc !== seed && isAlike(seed, disc))
    .map(({ centre }) => step(seed.centre, centre))
    .sort((a, b) => Math.hypot(...inDiscRadii(seed, a)) - Math.hypot(...inDiscRadii(seed, b)));
  if (!first) return undefined;
  const [x, y] = inDiscRadii(seed, first);
  const second = others.slice(0, 3).find((other) => {
    const place = inDiscRadii(seed, other);
    return Math.min(distance(place, [-y, x]), distance(place, [y, -x])) < 0.3 * Math.hypot(x, y);
  });
  return second && [first, second];
}

function step(from: ImagePoint, to: ImagePoint): ImagePoint {
  return [to[0] - from[0], to[1] - from[1]];
}
