import type { Box, Point } from "../grid.ts";

/** Wide spacings are tried first. Starting from a corner packs more parts than starting from the centre. */
const TRIES = [
  { gapMm: 10, from: 0.5 },
  { gapMm: 5, from: 0.5 },
  { gapMm: 5, from: 0 },
  { gapMm: 1, from: 0 },
  { gapMm: 0, from: 0 },
];

/** Finds a centre on the bed for each size, clear of the fixed boxes and of each other; undefined if there is no room. */
export function arrange(sizes: Point[], fixed: Box[], bedMm: Point): Point[] | undefined {
  const largestFirst = [...sizes.keys()].sort(
    (a, b) => sizes[b][0] * sizes[b][1] - sizes[a][0] * sizes[a][1],
  );
  for (const { gapMm, from } of TRIES) {
    const taken = [...fixed];
    const centres: Point[] = [];
    const fitted = largestFirst.every((index) => {
      const centre = freeSpot(sizes[index], taken, bedMm, gapMm, from);
      if (!centre) return false;
      const [[x, y], [width, depth]] = [centre, sizes[index]];
      taken.push([
        [x - width / 2, y - depth / 2],
        [x + width / 2, y + depth / 2],
      ]);
      centres[index] = centre;
      return true;
    });
    if (!fitted) continue;
    if (fixed.length > 0) return centres;
    const [dx, dy] = bedMm.map(
      (length, axis) =>
        (length -
          Math.min(...taken.map(([min]) => min[axis])) -
          Math.max(...taken.map(([, max]) => max[axis]))) /
        2,
    );
    return centres.map(([x, y]) => [x + dx, y + dy]);
  }
  return undefined;
}

/** The free centre that is nearest to the share `from` of the bed's width and depth. */
function freeSpot(size: Point, taken: Box[], bedMm: Point, gapMm: number, from: number): Point | undefined {
  const TOLERANCE_MM = 1e-6;
  const reach = size.map((length) => length / 2 + gapMm);
  // The best spot is the target itself, or lies against an edge of the bed or of another box, on each axis.
  const [xs, ys] = bedMm.map((length, axis) => {
    const [low, high] = [reach[axis], length - reach[axis]];
    const beside = taken.flatMap(([min, max]) => [min[axis] - reach[axis], max[axis] + reach[axis]]);
    return [...new Set([length / 2, low, high, ...beside])].filter(
      (at) => at >= low - TOLERANCE_MM && at <= high + TOLERANCE_MM,
    );
  });
  const blocks = ([min, max]: Box, axis: number, at: number): boolean =>
    at > min[axis] - reach[axis] + TOLERANCE_MM && at < max[axis] + reach[axis] - TOLERANCE_MM;

  let best: Point | undefined;
  let bestDistance = Infinity;
  for (const y of ys) {
    const inLine = taken.filter((box) => blocks(box, 1, y));
    for (const x of xs) {
      const distance = (x - from * bedMm[0]) ** 2 + (y - from * bedMm[1]) ** 2;
      if (distance >= bestDistance || inLine.some((box) => blocks(box, 0, x))) continue;
      [best, bestDistance] = [[x, y], distance];
    }
  }
  return best;
}
