import {
  bedAreaPx,
  bedToImage,
  type Calibration,
  imageToBed,
  type LensSpec,
  mean,
  type Projection,
} from "@bedtwin/scene";
import { type Disc, discOutline } from "./discs.ts";
import {
  BED_CORNERS,
  distance,
  middleOf,
  nearestRank,
  type ImagePoint,
  project,
  rootMeanSquare,
} from "./geometry.ts";
import type { Pyramid } from "./pyramid.ts";
import { traceRim } from "./rim.ts";

const MOST_CANDIDATES = 24;

/** The share of all four rims that must show. Powder's grain makes scraps of rim by chance. */
const LEAST_SEEN = 0.65;

/** Seen from above, holes are this near to circles of one size. A lens that is not yet known takes up some of it. */
const ROUNDNESS = 0.2;

/** The holes enclose at least this share of the photo, and each one's radius is within these shares of their spacing. */
const LEAST_AREA = 0.1;
const RADIUS_RANGE = [0.004, 0.2];

export interface PlateSpec {
  bedMm: [width: number, depth: number];
  /** From the bed's edges to the centre of each hole: across, and from front or back. */
  holeInsetMm: [x: number, y: number];
}

export interface Holes {
  /** Back left, back right, front right and front left, in pixels. */
  centres: Calibration["corners"];
  radiusMm: number;
  sign: number;
}

export interface MeasuredHoles extends Holes {
  /** How far the rims are from true circles. */
  residualMm: number;
  /** The share of each rim that shows. */
  seen: number[];
}

/** The four discs that would all be circles of one size if they stood at the corners of the plate's rectangle. */
export function findHoles(discs: readonly Disc[], lens: LensSpec, plate: PlateSpec): Holes | undefined {
  const spacingMm = spacingOf(plate);
  const shortPx = Math.min(lens.widthPx, lens.heightPx);
  const candidates = discs
    .filter(({ radiusPx }) => radiusPx > RADIUS_RANGE[0] * shortPx)
    .sort((a, b) => b.seen * b.radiusPx - a.seen * a.radiusPx)
    .slice(0, MOST_CANDIDATES);
  let [best, bestScore]: [Holes | undefined, number] = [undefined, 0];
  for (const four of choices(candidates, 4)) {
    if (four.some(({ sign }) => sign !== four[0].sign)) continue;
    const holes = clockwise(four);
    const view = { ...lens, corners: holes.map(({ centre }) => centre) as Holes["centres"] };
    const area = bedAreaPx(view) / (lens.widthPx * lens.heightPx);
    const seen = mean(holes.map((hole) => hole.seen));
    // Of rings within rings the outermost wins: a bolt's head lies below the plate, and so seems to be off centre.
    const score = seen * Math.sqrt(area * mean(holes.map(({ radiusPx }) => radiusPx)));
    if (seen < LEAST_SEEN || area < LEAST_AREA || score <= bestScore) continue;
    const toPlate = imageToBed(view);
    const radii = holes.flatMap((hole, at) =>
      [0, 1, 2, 3].map((eighth) => {
        const angle = (eighth * Math.PI) / 4;
        const [u, v] = project(toPlate, project(discOutline(hole), [Math.cos(angle), Math.sin(angle)]));
        return Math.hypot((u - BED_CORNERS[at][0]) * spacingMm[0], (v - BED_CORNERS[at][1]) * spacingMm[1]);
      }),
    );
    const radiusMm = nearestRank(radii, 0.5);
    const share = radiusMm / Math.min(...spacingMm);
    if (!(share > RADIUS_RANGE[0] && share < RADIUS_RANGE[1])) continue;
    if (!radii.every((radius) => Math.abs(radius / radiusMm - 1) < ROUNDNESS)) continue;
    [best, bestScore] = [{ centres: view.corners, radiusMm, sign: four[0].sign }, score];
  }
  return best;
}

/**
 * Fits a circle to each rim in the plate's own plane. Perspective puts the middle of a hole's outline beside its
 * true centre, and an ellipse fits half a rim badly.
 */
export function measureHoles(
  pyramid: Pyramid,
  holes: Holes,
  lens: LensSpec,
  plate: PlateSpec,
): MeasuredHoles | undefined {
  const [acrossMm, alongMm] = spacingOf(plate);
  let measured: MeasuredHoles = { ...holes, residualMm: 0, seen: [] };
  for (const reach of [0.25, 0.15, 0.1, 0.1]) {
    const { centres, radiusMm, sign } = measured;
    const toImage = bedToImage({ ...lens, corners: centres });
    const outlines = BED_CORNERS.map(
      ([u, v]): Projection =>
        (x, y, out) =>
          toImage(u + (x * radiusMm) / acrossMm, v + (y * radiusMm) / alongMm, out),
    );
    const detailPx = 6 / reach;
    const rims = outlines.flatMap(
      (outline) => traceRim(pyramid, { outline, sign, reach, detailPx, rays: 180, shape: "circle" }) ?? [],
    );
    if (rims.length < 4) return undefined;
    const clearest = rims.reduce((a, b) => (b.seen > a.seen ? b : a));
    measured = {
      centres: rims.map(({ change: [, x, y] }, at) => project(outlines[at], [x, y])) as Holes["centres"],
      radiusMm: radiusMm * (1 + clearest.change[0]),
      sign,
      residualMm: radiusMm * rootMeanSquare(rims.map(({ scatter }) => scatter)),
      seen: rims.map(({ seen }) => seen),
    };
  }
  return measured;
}

/** The calibration of a bed whose holes appear at these pixels. */
export function bedAround(centres: Holes["centres"], lens: LensSpec, plate: PlateSpec): Calibration {
  const toImage = bedToImage({ ...lens, corners: centres });
  const [x, y] = spacingOf(plate).map((spacingMm, axis) => plate.holeInsetMm[axis] / spacingMm);
  const corners = BED_CORNERS.map(([u, v]) => project(toImage, [u + (2 * u - 1) * x, v + (2 * v - 1) * y]));
  return { ...lens, corners: corners as Calibration["corners"] };
}

/** How far apart on the plate two findings of its holes lie, at the worst hole. */
export function shiftMm(a: Holes, b: Holes, plate: PlateSpec): number {
  const mmPerPx = spacingOf(plate)[0] / distance(a.centres[0], a.centres[1]);
  return mmPerPx * Math.max(...a.centres.map((centre, at) => distance(centre, b.centres[at])));
}

function spacingOf({ bedMm, holeInsetMm }: PlateSpec): ImagePoint {
  return [bedMm[0] - 2 * holeInsetMm[0], bedMm[1] - 2 * holeInsetMm[1]];
}

/** From the top left, which is taken as the back left. */
function clockwise(discs: Disc[]): Disc[] {
  const [x, y] = middleOf(discs.map(({ centre }) => centre));
  const angleOf = ({ centre }: Disc): number => Math.atan2(centre[1] - y, centre[0] - x);
  return discs.toSorted((a, b) => angleOf(a) - angleOf(b));
}

function* choices<T>(items: T[], count: number): Generator<T[]> {
  if (count === 0) return yield [];
  for (const [at, item] of items.entries()) {
    for (const rest of choices(items.slice(at + 1), count - 1)) yield [item, ...rest];
  }
}
