import { type Grid, type Point, type Polygon, rasterise, shiftSpans, type Spans } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/** Loops about the origin, in pixels: anticlockwise round metal, and clockwise round holes. */
export type Outline = Polygon[];

const MARGIN_PX = 3;

type Drawer = (random: Random, radius: number) => Outline;

const DRAWERS: Drawer[] = [
  solid,
  solid,
  pierced,
  tube,
  tube,
  tube,
  brokenTube,
  brokenTube,
  bars,
  beam,
  dots,
  struts,
  honeycomb,
];

/** The section of some part that reaches about `radius` from its centre. */
export function randomOutline(random: Random, radius: number): Outline {
  return random.pick(DRAWERS)(random, radius);
}

export function solid(random: Random, radius: number): Outline {
  return [randomLoop(random, radius)];
}

/** A disc or a square, or a bar that is `stretch` times as long as it is wide. */
export function coupon(random: Random, radius: number, stretch: number): Outline {
  return [
    stretch === 1 && random.chance(0.45)
      ? regular(32, radius)
      : rectangle(1.8 * stretch * radius, 1.8 * radius),
  ];
}

export function drawOutline(outline: Outline, at: Point, turn: number, grid: Grid, value: number): Spans {
  const edges: number[] = [];
  for (const loop of outline) {
    const points = moved(loop, at, turn);
    let from = points.at(-1)!;
    for (const to of points) {
      edges.push(from[0], from[1], to[0], to[1]);
      from = to;
    }
  }
  // What touches the bed's edge is drawn on over the apron, as suits a streak and no part.
  const inner = { width: grid.width - 2 * MARGIN_PX, height: grid.height - 2 * MARGIN_PX, mmPerPx: 1 };
  return shiftSpans(rasterise(new Float64Array(edges), inner, value), grid, MARGIN_PX, MARGIN_PX);
}

function moved(loop: Polygon, [x, y]: Point, turn = 0): Polygon {
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return loop.map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]);
}

function pierced(random: Random, radius: number): Outline {
  const count = random.integer(1, 8);
  const hole = regular(
    random.pick([4, 6, 16]),
    radius * random.between(0.05, count > 1 ? 0.16 : 0.6),
  ).reverse();
  const centres = count > 1 ? regular(count, 0.45 * radius) : [[0, 0] satisfies Point];
  return [regular(random.pick([4, 6, 40]), radius), ...centres.map((centre) => moved(hole, centre))];
}

function tube(random: Random, radius: number): Outline {
  const outer = randomLoop(random, radius);
  const inner = inset(outer, wallPx(random)).reverse();
  return random.chance(0.4) ? [outer, inner, ...randomOutline(random, 0.35 * radius)] : [outer, inner];
}

/** Arcs and bent walls, some with a bar between them. */
function brokenTube(random: Random, radius: number): Outline {
  const outer = randomLoop(random, radius);
  const inner = inset(outer, wallPx(random));
  const end = Math.max(2, Math.round(outer.length * random.between(0.3, 1)));
  const wall = [...outer.slice(0, end), ...inner.slice(0, end).reverse()];
  return random.chance(0.4) ? [wall, rectangle(0.9 * radius, random.between(4, 14))] : [wall];
}

function bars(random: Random, radius: number): Outline {
  const width = wallPx(random);
  const pitch = width + random.logBetween(3, 30);
  const count = Math.min(random.integer(1, 6), Math.ceil(radius / pitch));
  const row = Array.from({ length: count }, (_, bar) =>
    moved(rectangle(2 * radius, width), [0, (bar - (count - 1) / 2) * pitch]),
  );
  return random.chance(0.35) ? [...row, ...row.map((bar) => moved(bar, [0, 0], Math.PI / 2))] : row;
}

/** Long and straight enough to pass for a streak. */
export function beam(random: Random): Outline {
  return [rectangle(random.between(120, 330), random.logBetween(3, 26))];
}

function dots(random: Random, radius: number): Outline {
  const dot = regular(random.pick([4, 10]), random.logBetween(1.8, 7));
  const pitch = Math.max(radius / 5, dot[0][0] * random.between(2.8, 6));
  return lattice(radius, pitch, pitch, 0).map((centre) => moved(dot, centre));
}

/** A fine lattice, cut through its struts or through its holes. Its rows are as regular as a hopping blade's ridges. */
function struts(random: Random, radius: number): Outline {
  const pitch = random.logBetween(6, 16);
  const strut = regular(random.pick([4, 8]), pitch * random.between(0.22, 0.38));
  const centres = lattice(Math.min(1.6 * radius, 12 * pitch), pitch, pitch, random.pick([0, 0, 0.5]));
  if (random.chance(0.6)) return centres.map((centre) => moved(strut, centre, Math.PI / 4));
  const sidePx = 2 * (centres.at(-1)![1] + pitch);
  return [rectangle(sidePx, sidePx), ...centres.map((centre) => moved(strut, centre, Math.PI / 4).reverse())];
}

function honeycomb(random: Random, radius: number): Outline {
  const cell = Math.max(7, radius * random.between(0.2, 0.5));
  const outer = regular(6, cell);
  const inner = inset(outer, Math.min(cell / 3, wallPx(random))).reverse();
  const gap = random.pick([0, random.between(2, 8)]);
  const centres = lattice(radius, Math.sqrt(3) * cell + gap, 1.5 * cell + gap, 0.5);
  return centres.flatMap((centre) => [outer, inner].map((loop) => moved(loop, centre, Math.PI / 2)));
}

function wallPx(random: Random): number {
  return random.chance(0.7) ? random.between(2.4, 8) : random.between(7, 16);
}

/** A circle, a regular or uneven polygon, an oblong or a lobed blob. */
function randomLoop(random: Random, radius: number): Polygon {
  const draw = random.next();
  if (draw < 0.25) return regular(48, radius);
  if (draw < 0.45) return regular(random.pick([3, 4, 6, 6]), radius);
  if (draw < 0.65) return rectangle(1.7 * radius, radius * random.between(0.35, 1.2));
  const [lobes, depth] = [random.integer(2, 5), random.between(0.1, 0.3)];
  const smooth = draw < 0.82;
  return regular(smooth ? 48 : random.integer(4, 8), radius).map(([x, y]) => {
    const scale = smooth ? 0.8 + depth * Math.sin(lobes * Math.atan2(y, x)) : random.between(0.55, 1.1);
    return [x * scale, y * scale];
  });
}

function regular(sides: number, radius: number): Polygon {
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

function rectangle(length: number, width: number): Polygon {
  return [
    [-length / 2, -width / 2],
    [length / 2, -width / 2],
    [length / 2, width / 2],
    [-length / 2, width / 2],
  ];
}

/** Moves each side inwards by `distance`. */
function inset(loop: Polygon, distance: number): Polygon {
  const normals = loop.map(([x, y], index): Point => {
    const [nextX, nextY] = loop[(index + 1) % loop.length];
    const length = Math.hypot(nextX - x, nextY - y);
    return [(y - nextY) / length, (nextX - x) / length];
  });
  return loop.map(([x, y], index) => {
    const [before, after] = [normals.at(index - 1)!, normals[index]];
    const mitre = distance / Math.max(0.3, 1 + before[0] * after[0] + before[1] * after[1]);
    return [x + (before[0] + after[0]) * mitre, y + (before[1] + after[1]) * mitre];
  });
}

function lattice(radius: number, pitchX: number, pitchY: number, stagger: number): Point[] {
  const centres: Point[] = [];
  const [columns, rows] = [Math.floor((0.8 * radius) / pitchX), Math.floor((0.8 * radius) / pitchY)];
  for (let row = -rows; row <= rows; row++) {
    for (let column = -columns; column <= columns; column++) {
      centres.push([(column + stagger * (row & 1)) * pitchX, row * pitchY]);
    }
  }
  return centres;
}
