import type { Machine, PartInput, Point } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";

/** A sound part that reaches at most `radiusMm` from its centre. */
type Designer = (random: Random, radiusMm: number, heightMm: number) => PartInput;

/** None of these is among the outlines that the model was trained on. */
const FAMILIES = {
  gears: gear,
  blades: blade,
  coupons: coupon,
  springs: spring,
  brackets: bracket,
  stars: star,
} satisfies Record<string, Designer>;
export const GEOMETRIES = ["mixed", ...(Object.keys(FAMILIES) as (keyof typeof FAMILIES)[])] as const;
export type GeometryName = (typeof GEOMETRIES)[number];

const CELL_MM = 60;
const MOST_PARTS = 7;

/** Two or more parts, anywhere on the bed up to its corners, each in a square of its own. */
export function drawParts(
  random: Random,
  geometry: GeometryName,
  { bedMm }: Machine,
  heightMm: number,
): PartInput[] {
  const [columns, rows] = [0, 1].map((axis) => Math.max(2, Math.floor(bedMm[axis] / CELL_MM)));
  const [widthMm, depthMm] = [bedMm[0] / columns, bedMm[1] / rows];
  const free = Array.from({ length: columns * rows }, (_, cell) => cell);
  return Array.from({ length: random.integer(2, Math.min(MOST_PARTS, free.length)) }, (_, at) => {
    const [cell] = free.splice(random.integer(0, free.length - 1), 1);
    const roomMm = 0.46 * Math.min(widthMm, depthMm);
    const radiusMm = roomMm * random.between(0.45, 0.95);
    const centre = (index: number, sideMm: number): number =>
      tenths((index + 0.5) * sideMm + (roomMm - radiusMm) * random.between(-1, 1));
    const design = geometry === "mixed" ? random.pick(Object.values(FAMILIES)) : FAMILIES[geometry];
    return {
      id: at + 1,
      name: design.name,
      at: [centre(cell % columns, widthMm), centre(Math.floor(cell / columns), depthMm)],
      rotateDeg: random.chance(0.25) ? 0 : random.integer(0, 359),
      ...design(random, radiusMm, heightMm),
    };
  });
}

/** A helical pinion with deep teeth. */
function gear(random: Random, radiusMm: number, heightMm: number): PartInput {
  const teeth = random.integer(7, 11);
  const rootMm = radiusMm * random.between(0.55, 0.7);
  const flank = [
    [0, rootMm],
    [0.15, radiusMm],
    [0.4, radiusMm],
    [0.55, rootMm],
  ];
  const points = Array.from({ length: teeth }, (_, tooth) =>
    flank.map(([share, reachMm]) => polar((tooth + share) / teeth, reachMm)),
  );
  return prism(points.flat(), heightMm, { twistDeg: twistOf(random, radiusMm, heightMm) });
}

/** A cambered aerofoil, whose trailing edge thins to under a pixel. */
function blade(random: Random, radiusMm: number, heightMm: number): PartInput {
  const chordMm = 1.8 * radiusMm;
  const [camber, thickness] = [random.between(0.1, 0.22), random.between(0.14, 0.24)];
  const side = (sign: number, along: number): Point => {
    const half = 1.3 * thickness * Math.sqrt(along) * (1 - along);
    return [chordMm * (along - 0.5), chordMm * (camber * (4 * along * (1 - along) - 0.5) + sign * half)];
  };
  const stations = [0.03, 0.1, 0.25, 0.45, 0.65, 0.85];
  const points = [
    ...[0, ...stations, 1].map((along) => side(1, along)),
    ...stations.toReversed().map((along) => side(-1, along)),
  ];
  return prism(points, heightMm, { twistDeg: twistOf(random, radiusMm, heightMm) });
}

/** A flat tensile specimen. */
function coupon(random: Random, radiusMm: number, heightMm: number): PartInput {
  const grip = random.between(0.28, 0.4);
  const gauge = grip * random.between(0.3, 0.45);
  const quarter: Point[] = [
    [0.9, grip],
    [0.6, grip],
    [0.4, gauge],
  ];
  return prism(mirrored(quarter, radiusMm), heightMm);
}

/** A thin wall that zigzags. */
function spring(random: Random, radiusMm: number, heightMm: number): PartInput {
  const folds = random.integer(4, 7);
  const wallMm = random.between(1.4, 3);
  const spine = Array.from({ length: folds + 1 }, (_, fold): Point => [
    radiusMm * (1.6 * (fold / folds) - 0.8),
    radiusMm * (fold % 2 ? 0.3 : -0.3),
  ]);
  // Shifted across the spine, by as much as gives the slanting legs that thickness.
  const shiftMm = Math.min(0.25 * radiusMm, (wallMm / 2) * Math.hypot(1, (0.6 * folds) / 1.6));
  const side = (sign: number): Point[] => spine.map(([x, y]) => [x, y + sign * shiftMm]);
  return prism([...side(1), ...side(-1).toReversed()], heightMm);
}

/** An H on supports, so that the metal begins part of the way up. */
function bracket(random: Random, radiusMm: number, heightMm: number): PartInput {
  const flange = random.between(0.3, 0.5);
  const quarter: Point[] = [
    [0.7, 0.7],
    [flange, 0.7],
    [flange, random.between(0.1, 0.2)],
  ];
  const raiseMm = microns(heightMm * random.between(0.1, 0.3));
  return { ...prism(mirrored(quarter, radiusMm), microns(heightMm - raiseMm)), raiseMm };
}

/** A star-shaped pyramid, whose section shrinks in every layer. */
function star(random: Random, radiusMm: number, heightMm: number): PartInput {
  const corners = 2 * random.integer(5, 7);
  const notch = random.between(0.35, 0.5);
  const points = Array.from({ length: corners }, (_, at) =>
    polar(at / corners, radiusMm * (at % 2 ? notch : 1)),
  );
  const topScale = Math.max(0.3, 1 - (random.between(1, 3) * heightMm) / radiusMm);
  return prism(points, heightMm, { topScale: microns(topScale) });
}

/** The rim leans by up to 20°, which carries itself. */
function twistOf(random: Random, radiusMm: number, heightMm: number): number {
  return tenths(Math.min(360, (20 * heightMm) / radiusMm) * random.between(-1, 1));
}

function prism(
  points: Point[],
  heightMm: number,
  more: { twistDeg?: number; topScale?: number } = {},
): PartInput {
  return { shape: "prism", heightMm, ...more, pointsMm: points.map(([x, y]) => [tenths(x), tenths(y)]) };
}

/** A whole outline from its first quarter, which is given anticlockwise in units of `scale`. */
function mirrored(quarter: Point[], scale: number): Point[] {
  const half = [...quarter, ...quarter.toReversed().map(([x, y]) => [-x, y])];
  return [scale, -scale].flatMap((factor) => half.map(([x, y]): Point => [factor * x, factor * y]));
}

function polar(turns: number, reachMm: number): Point {
  return [reachMm * Math.cos(2 * Math.PI * turns), reachMm * Math.sin(2 * Math.PI * turns)];
}

function tenths(value: number): number {
  return Math.round(10 * value) / 10;
}

export function microns(valueMm: number): number {
  return Math.round(1000 * valueMm) / 1000;
}
