// Sound shapes, and ways to spoil them that no change to a file's bytes is likely to hit on.
import type { Random } from "@bedtwin/synth-data";
import loadManifold from "manifold-3d";
import { type CliLayer, type Triangle, trianglesOf } from "../../packages/scene/test/geometry/writers.ts";

const wasm = await loadManifold();
wasm.setup();
const { cube, cylinder, sphere } = wasm.Manifold;

const SOLIDS = [
  cube([10, 8, 4]),
  cube([10, 10, 10], true).subtract(cube([4, 4, 4], true)),
  cylinder(6, 5, 3, 12).subtract(cylinder(6, 2, 2, 5)),
  sphere(5, 8).add(cube([3, 3, 12])),
];
const MESHES = SOLIDS.map(trianglesOf);
const STACKS = SOLIDS.map((solid) =>
  [0, 50, 100, 150, 200].map((z): CliLayer => [
    z,
    solid
      .slice(z / 100)
      .toPolygons()
      .map((loop, at) => ({
        direction: at === 0 ? 1 : 0,
        points: [...loop, loop[0]].flat().map((mm) => Math.round(100 * mm)),
      })),
  ]),
);

/** Keeps a file under about a megabyte. */
const MOST_TRIANGLES = 3000;

export const ODD_NUMBERS = [
  0,
  -1,
  1,
  2,
  3,
  0.5,
  127,
  128,
  255,
  32_767,
  65_535,
  1e5,
  9.9e8,
  -9.9e8,
  2 ** 31,
  2 ** 32 - 1,
  2 ** 53,
  1e-7,
  1e-20,
  1e-44,
  1e-160,
  1e-308,
  5e-324,
  1e20,
  3e38,
  1e160,
  1e308,
  -1e308,
  Infinity,
  -Infinity,
  NaN,
];

type Move = (value: number, axis: number) => number;

/** A change to each coordinate of a shape that is about `size` across. */
function randomMove(random: Random, size: number): Move {
  const [odd, oneAxis, small] = [
    random.pick(ODD_NUMBERS),
    random.integer(0, 2),
    size * random.logBetween(1e-9, 1),
  ];
  return random.pick<Move>([
    (value) => value * odd,
    (value) => value + odd,
    (value) => value + small,
    (value, axis) => (axis === oneAxis ? value * odd : value),
    (value, axis) => (axis === oneAxis ? value + small : value),
    (value) => value + small * random.between(-1, 1),
    (value) => Math.round(value / small) * small,
    (value) => (random.chance(0.02) ? odd : value),
  ]);
}

export function randomMesh(random: Random): Triangle[] {
  const moved = (mesh: Triangle[], move = randomMove(random, 10)): Triangle[] =>
    mesh.map((triangle) => triangle.map((point) => point.map(move)));
  const spoilers: ((mesh: Triangle[], share: number) => Triangle[])[] = [
    (mesh) => moved(mesh),
    (mesh) => [...mesh, ...moved(random.pick(MESHES))],
    (mesh, share) => mesh.filter(() => !random.chance(share)),
    (mesh, share) => mesh.map((triangle) => (random.chance(share) ? triangle.toReversed() : triangle)),
    (mesh, share) => [...mesh, ...mesh.filter(() => random.chance(share))],
    (mesh, share) =>
      mesh.map((triangle) => (random.chance(share) ? triangle.with(0, random.pick(mesh)[1]) : triangle)),
    (mesh) => mesh.map((triangle) => triangle.map(([x, y, z]) => [0.6 * x - 0.8 * z, 0.8 * x + 0.6 * z, y])),
    (mesh, share) => {
      const copies = random.logBetween(1, 1 + MOST_TRIANGLES / (1 + mesh.length));
      const step = [0, 0, 0].map(() => random.pick([0, share, 10]));
      return Array.from({ length: copies }, (_, at) =>
        moved(mesh, (mm, axis) => mm + at * step[axis]),
      ).flat();
    },
  ];
  let mesh = random.pick(MESHES);
  for (let left = random.integer(0, 3); left > 0; left--) {
    mesh = random.pick(spoilers)(mesh, random.logBetween(0.01, 1)).slice(0, MOST_TRIANGLES);
  }
  return mesh;
}

export function randomStack(random: Random): CliLayer[] {
  const spoil = ([z, lines]: CliLayer): CliLayer => {
    const move = randomMove(random, 1000);
    const moved = (): CliLayer[1] =>
      lines.map(({ points }) => ({
        direction: random.integer(0, 2),
        points: points.map((value, at) => move(value, at % 2)),
      }));
    const scribble = Array.from({ length: 2 * Math.floor(random.logBetween(1, 300)) }, () =>
      random.integer(-9, 999),
    );
    return random.pick<() => CliLayer>([
      () => [move(z, 2), lines],
      () => [z, moved()],
      () => [z, [...lines, ...Array.from({ length: random.logBetween(1, 100) }, moved).flat()]],
      () => [z, [...lines, { direction: random.integer(0, 2), points: scribble }]],
    ])();
  };
  return random
    .pick(STACKS)
    .filter(() => random.chance(0.8))
    .map((layer) => (random.chance(0.3) ? spoil(layer) : layer));
}
