import type { Projection } from "@bedtwin/scene";
import { distance, type ImagePoint, project } from "./geometry.ts";
import type { Pyramid } from "./pyramid.ts";
import { traceRim } from "./rim.ts";
import { findRoundSpots, type RoundSpot } from "./round-spots.ts";

/** Finer levels than this hold only the powder's grain. */
const FINEST_PX = 1300;

/** Each pass over a rim searches a narrower band at a finer scale, and must find more of the rim. */
const LOOKS = [
  { reach: 0.55, detailPx: 10, rays: 24, leastSeen: 0.45 },
  { reach: 0.35, detailPx: 16, rays: 32, leastSeen: 0.45 },
  { reach: 0.2, detailPx: 24, rays: 48, leastSeen: 0.42 },
  { reach: 0.15, detailPx: 48, rays: 96, leastSeen: 0.4 },
];

/** A circle as a photo shows it. */
export interface Disc extends RoundSpot {
  /** The matrix, row by row, that takes the unit circle to its outline. */
  shape: [number, number, number, number];
  /** The share of its rim that shows. */
  seen: number;
}

/** Light and dark discs, from the largest down. Yields all that it has found after each halving of the size. */
export function* findDiscs(pyramid: Pyramid): Generator<Disc[]> {
  const discs: Disc[] = [];
  const isKnown = (spot: RoundSpot, leastSeen: number): boolean =>
    discs.some((disc) => disc.seen >= leastSeen && isSame(disc, spot));
  for (let level = pyramid.length - 1; level >= 0; level--) {
    if (Math.min(pyramid[level].width, pyramid[level].height) > FINEST_PX) return;
    for (const { centre, radiusPx, sign } of findRoundSpots(pyramid[level])) {
      const scale = 2 ** level;
      const spot: RoundSpot = {
        centre: [centre[0] * scale, centre[1] * scale],
        radiusPx: radiusPx * scale,
        sign,
      };
      const disc = isKnown(spot, 0.9) ? undefined : fitDisc(pyramid, spot);
      if (!disc || isKnown(disc, disc.seen)) continue;
      discs.splice(0, Infinity, ...discs.filter((other) => !isSame(other, disc)), disc);
    }
    yield discs.toSorted((a, b) => b.seen - a.seen);
  }
}

export function discOutline({ centre, shape: [a, b, c, d] }: Disc): Projection {
  return (x, y, out) => {
    out[0] = centre[0] + a * x + b * y;
    out[1] = centre[1] + c * x + d * y;
  };
}

/** A step in pixels, measured in a disc's radii as if it were seen from straight above. */
export function inDiscRadii({ shape: [a, b, c, d] }: Disc, [x, y]: ImagePoint): ImagePoint {
  return [(d * x - b * y) / (a * d - b * c), (a * y - c * x) / (a * d - b * c)];
}

export function isAlike(a: RoundSpot, b: RoundSpot): boolean {
  return a.sign === b.sign && Math.abs(Math.log(a.radiusPx / b.radiusPx)) < 0.3;
}

function isSame(a: RoundSpot, b: RoundSpot): boolean {
  return distance(a.centre, b.centre) < a.radiusPx / 2 && isAlike(a, b);
}

function fitDisc(pyramid: Pyramid, spot: RoundSpot): Disc | undefined {
  let disc: Disc = { ...spot, shape: [spot.radiusPx, 0, 0, spot.radiusPx], seen: 0 };
  for (const look of LOOKS) {
    const outline = discOutline(disc);
    const rim = traceRim(pyramid, { ...look, outline, sign: spot.sign, shape: "ellipse" });
    if (!rim || rim.seen < look.leastSeen) return undefined;
    const [grow, x, y, stretch, shear] = rim.change;
    const [wide, tall] = [1 + grow + stretch, 1 + grow - stretch];
    const [a, b, c, d] = disc.shape;
    const shape: Disc["shape"] = [
      a * wide + b * shear,
      a * shear + b * tall,
      c * wide + d * shear,
      c * shear + d * tall,
    ];
    const radiusPx = Math.sqrt(shape[0] * shape[3] - shape[1] * shape[2]);
    disc = { centre: project(outline, [x, y]), radiusPx, sign: spot.sign, shape, seen: rim.seen };
  }
  return disc;
}
