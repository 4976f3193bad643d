import { sectionArea } from "@bedtwin/scene";
import fc from "fast-check";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { areas, binaryStl, box, flip, Manifold, read, trianglesOf } from "./meshes.ts";

const readMesh = (...bodies) => read("part.stl", binaryStl(bodies.flat()));
const cube = box([10, 10, 10]);
const inner = box([4, 4, 4], [3, 3, 3]);
const overlapping = box([10, 10, 8], [5, 5, 1]);
const beside = box([10, 10, 10], [10, 0, 0]);
const without = (triangles, axis, mm) =>
  triangles.filter((triangle) => !triangle.every((point) => point[axis] === mm));

test.each([
  ["overlapping bodies count once", [cube, overlapping], 175],
  ["a body within another adds nothing", [cube, inner], 100],
  ["a cavity stays empty", [cube, flip(inner)], 84],
  ["a body in a cavity is material", [cube, flip(inner), box([2, 2, 2], [4, 4, 4])], 88],
  ["a cavity may span two bodies", [cube, overlapping, flip(box([8, 2, 2], [4, 6, 4]))], 169],
  ["an inside-out body is material", [flip(cube)], 100],
  ["an inside-out body keeps its cavity", [flip(cube), inner], 84],
  ["an inside-out body overlaps a right one", [cube, flip(overlapping)], 175],
  ["a larger inside-out body overlaps a right one", [flip(cube), overlapping], 175],
  [
    "an inside-out hollow body stands next to a right one",
    [flip(cube), inner, box([20, 20, 20], [30, 0, 0])],
    484,
  ],
  ["bodies share a wall", [cube, beside], 200],
  ["an inside-out body shares a wall with a right one", [cube, flip(beside)], 200],
  ["bodies share a wall that is written once", [cube, without(beside, 0, 10)], 200],
  ["bodies share an edge", [cube, flip(box([10, 10, 10], [10, 10, 0]))], 200],
  ["overlapping bodies share faces", [cube, box([20, 10, 10])], 200],
  ["a body is written twice", [cube, cube], 100],
  ["every triangle is written for both sides", [cube, flip(cube)], 100],
  ["a wall is missing", [without(cube, 0, 10)], 100],
  ["two opposite walls are missing", [without(without(box([4, 10, 10]), 1, 10), 1, 0)], 40],
  ["top and bottom are missing", [without(without(cube, 2, 10), 2, 0)], 100],
  ["an open inside-out body overlaps a right one", [cube, flip(without(overlapping, 0, 15))], 175],
  ["an open body keeps its cavity", [without(cube, 0, 10), flip(inner)], 84],
  [
    "a fin adds nothing",
    [
      cube,
      [
        [
          [0, 0, 0],
          [0, 0, 10],
          [-5, -5, 5],
        ],
      ],
    ],
    100,
  ],
  [
    "triangles have no area",
    [
      cube,
      [
        [
          [0, 0, 0],
          [0, 0, 0],
          [0, 0, 10],
        ],
        [
          [0, 0, 0],
          [0, 0, 5],
          [0, 0, 10],
        ],
      ],
    ],
    100,
  ],
])("%s", async (_, bodies, area) => {
  expect(areas((await readMesh(...bodies)).solid, 4.7)).toEqual([area]);
});

test("walls that do not quite meet are joined across the cracks", async () => {
  const walls = cube.map((triangle) => {
    const axis = [0, 1, 2].find((each) => triangle.every((point) => point[each] === triangle[0][each]));
    return triangle.map((point) => point.map((mm, each) => (each === axis ? mm : 5 + (mm - 5) * 0.999)));
  });
  expect(areas((await readMesh(walls)).solid, 4.7)).toEqual([100]);
});

test("triangles whose corners differ by more than rounding are welded, with a note", async () => {
  const hollow = Manifold.sphere(10, 96).subtract(Manifold.sphere(9, 96));
  const random = seedrandom("noise");
  const { solid, notes } = await readMesh(
    trianglesOf(hollow).map((triangle) =>
      triangle.map((point) => point.map((mm) => mm + 0.01 * (random() - 0.5))),
    ),
  );
  expect(notes).toEqual([expect.stringMatching(/Corners up to 0\.0\d+ mm apart were welded/)]);
  for (const z of [-7.3, -2.1, 0.4, 4.9])
    expect(sectionArea(solid.section(z)) / hollow.slice(z).area()).toBeCloseTo(1, 2);
});

test("a thin wall with open ends is not welded flat", async () => {
  const wall = without(without(box([100, 0.1, 10]), 2, 10), 2, 0);
  expect(areas((await readMesh(wall)).solid, 4.7)).toEqual([10]);
});

test("notes say what was repaired", async () => {
  expect((await readMesh(cube)).notes).toEqual([]);
  const damaged = [...flip(cube.slice(0, 1)), ...cube.slice(1, 11), cube[5]];
  expect((await readMesh(damaged, flip(overlapping))).notes).toEqual([
    "Dropped 1 repeated triangle.",
    "Turned over 1 flipped triangle.",
    "Turned 1 inside-out body the right way out.",
    "The mesh has 1 opening; gaps in a section are closed by straight lines.",
  ]);
});

test("any mix of damage leaves the sections as they were", async () => {
  const hollow = Manifold.sphere(10, 32).subtract(Manifold.sphere(6, 24));
  const bar = Manifold.cylinder(14, 2, 2, 16, true).rotate([10, 20, 0]).translate([10, 0, 0]).refine(2);
  const whole = hollow.add(bar);
  const share = (most) => fc.constantFrom(0, most / 5, most);
  const damage = fc.record({
    seed: fc.nat(),
    missing: share(0.03),
    flipped: share(0.2),
    repeated: share(0.2),
    noiseMm: fc.constantFrom(0, 1e-6, 1e-4, 5e-4),
    insideOut: fc.tuple(fc.boolean(), fc.boolean()),
  });
  await fc.assert(
    fc.asyncProperty(damage, async ({ seed, missing, flipped, repeated, noiseMm, insideOut }) => {
      const random = seedrandom(String(seed));
      const triangles = [hollow, bar]
        .flatMap((body, at) => (insideOut[at] ? flip(trianglesOf(body)) : trianglesOf(body)))
        .filter(() => random() >= missing)
        .flatMap((triangle) => (random() < repeated ? [triangle, triangle] : [triangle]))
        .map((triangle) => (random() < flipped ? triangle.toReversed() : triangle))
        .map((triangle) => triangle.map((point) => point.map((mm) => mm + noiseMm * (2 * random() - 1))));
      const { solid } = await readMesh(triangles);
      for (const z of [-7.3, -2.1, 0.4, 4.9]) {
        expect(Math.abs(sectionArea(solid.section(z)) / whole.slice(z).area() - 1)).toBeLessThan(0.005);
      }
    }),
    { seed: 5, numRuns: 30 },
  );
});
