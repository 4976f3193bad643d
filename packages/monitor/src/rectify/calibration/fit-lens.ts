import { bender, type LensSpec, type Size, straightener } from "@bedtwin/scene";
import { LinearFit, jacobian } from "../../least-squares.ts";
import {
  distance,
  fitPerspective,
  nearestRank,
  type ImagePoint,
  project,
  rootMeanSquare,
} from "./geometry.ts";
import type { Dot } from "./dot-grid.ts";

/**
 * The unknowns are the three radial terms and the axis's offset in half diagonals. Before any photo, a lens is
 * thought to be within about this of a perfect one, which keeps the terms that photos do not show at 0.
 */
const USUAL = [0.3, 0.05, 0.03, 0.05, 0.05];

/** No photo places a dot better than this. */
const LEAST_NOISE_PX = 0.01;

/** A board or a dot that misses by this many times what is typical, and by this much, is left out. */
const STRAY = { times: 4, px: 0.25 };

export interface FittedBoard {
  dots: Dot[];
  /** How far each dot lies from where the lens and the board's pose put it. */
  missesPx: number[];
  residualPx: number;
  /** It is bent, or moved during the exposure, and had no say in the fit. */
  isStray: boolean;
}

export interface LensFit {
  lens: LensSpec;
  boards: FittedBoard[];
  residualPx: number;
  /** The standard deviation that the photos leave in each of some results that depend on the lens. */
  spreadOf(results: (lens: LensSpec) => number[]): number[];
}

/**
 * Finds the lens that makes every board a flat grid seen in perspective. Each board's pose is solved inside the
 * fit, so neither the dots' pitch nor the focal length is needed.
 */
export function fitLens(size: Size, boards: Dot[][]): LensFit {
  const lensOf = (values: number[]): LensSpec => ({
    widthPx: size.width,
    heightPx: size.height,
    distortion: values[0],
    higherDistortion: [values[1], values[2]],
    axisOffsetPx: [values[3], values[4]].map(
      (share) => (share * Math.hypot(size.width, size.height)) / 2,
    ) as ImagePoint,
  });
  const errorsOf =
    (used: Dot[][]) =>
    (values: number[]): number[] =>
      used.flatMap((dots) =>
        expectedPlaces(dots, lensOf(values)).flatMap(([x, y], at) => [
          x - dots[at].disc.centre[0],
          y - dots[at].disc.centre[1],
        ]),
      );
  const judge = (dots: Dot[], values: number[]): FittedBoard => {
    const missesPx = expectedPlaces(dots, lensOf(values)).map((place, at) =>
      distance(place, dots[at].disc.centre),
    );
    return { dots, missesPx, residualPx: rootMeanSquare(missesPx), isStray: false };
  };
  const limitOf = (misses: number[]): number => Math.max(STRAY.px, STRAY.times * nearestRank(misses, 0.5));

  // A bent board drags the first fit with it, so the strays are chosen again once they are out.
  let { values, normal } = descend(
    errorsOf(boards),
    USUAL.map(() => 0),
  );
  let fitted: FittedBoard[] = [];
  for (let round = 0; round < 2; round++) {
    fitted = boards.map((dots) => {
      const { missesPx } = judge(dots, values);
      const limitPx = limitOf(missesPx);
      return judge(
        dots.filter((_, at) => !(missesPx[at] > limitPx)),
        values,
      );
    });
    const limitPx = limitOf(fitted.map(({ residualPx }) => residualPx));
    for (const board of fitted) board.isStray = board.residualPx > limitPx;
    ({ values, normal } = descend(
      errorsOf(fitted.filter(({ isStray }) => !isStray).map(({ dots }) => dots)),
      values,
    ));
  }
  fitted = fitted.map(({ dots, isStray }) => ({ ...judge(dots, values), isStray }));
  return {
    lens: lensOf(values),
    boards: fitted,
    residualPx: rootMeanSquare(fitted.flatMap(({ missesPx, isStray }) => (isStray ? [] : missesPx))),
    spreadOf: (results) =>
      jacobian((at) => results(lensOf(at)), values).map((row) => Math.sqrt(normal.varianceOf(row))),
  };
}

function expectedPlaces(dots: Dot[], lens: LensSpec): ImagePoint[] {
  const [straighten, bend] = [straightener(lens), bender(lens)];
  const cells = dots.map(({ cell }) => cell);
  const pose = fitPerspective(
    cells,
    dots.map(({ disc }) => project(straighten, disc.centre)),
  );
  return cells.map((cell) => project(bend, project(pose, cell)));
}

/** Gauss-Newton steps, each halved until it helps. The noise is taken from what the fit leaves. */
function descend(
  errorsOf: (values: number[]) => number[],
  start: number[],
): { values: number[]; normal: LinearFit } {
  let values = start;
  for (let round = 0; ; round++) {
    const errors = errorsOf(values);
    const weight = Math.max(LEAST_NOISE_PX, rootMeanSquare(errors)) ** -2;
    const costOf = (at: number[], left = errorsOf(at)): number =>
      weight * left.length * rootMeanSquare(left) ** 2 +
      Math.hypot(...at.map((value, i) => value / USUAL[i])) ** 2;
    const normal = new LinearFit(USUAL.length);
    for (const [at, row] of jacobian(errorsOf, values).entries()) normal.add(row, -errors[at], weight);
    for (const [at, usual] of USUAL.entries())
      normal.add(
        USUAL.map((_, i) => +(i === at)),
        -values[at],
        usual ** -2,
      );
    const step = normal.solve() ?? USUAL.map(() => 0);
    const cost = costOf(values, errors);
    const next = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16]
      .map((share) => values.map((value, at) => value + share * step[at]))
      .find((at) => costOf(at) < cost - 0.01);
    if (!next || round === 50) return { values, normal };
    values = next;
  }
}
