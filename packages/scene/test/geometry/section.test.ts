import { countPixels, meshSolid, rasterise, sectionArea } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linkChains } from "../../src/geometry/section/chains.ts";
import { clipSection } from "../../src/geometry/section/clip.ts";
import { sweep } from "../../src/geometry/section/sweep.ts";
import { areas, CrossSection, Manifold } from "./meshes.ts";

const toSection = (loops) =>
  Float64Array.from(
    loops.flatMap((loop) => loop.flatMap((point, at) => [...point, ...loop[(at + 1) % loop.length]])),
  );
const rectangle = (x0, y0, x1, y1) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];
const loopsOf = (coordinate) =>
  fc.array(fc.array(fc.tuple(coordinate, coordinate), { minLength: 3, maxLength: 12 }), {
    minLength: 1,
    maxLength: 5,
  });
// On a coarse lattice, edges often touch, overlap and cross at corners.
const tangles = fc.oneof(
  loopsOf(fc.integer({ min: -3, max: 3 })),
  loopsOf(fc.integer({ min: -9999, max: 9999 }).map((n) => n / 997)),
);

function solidOf(manifold) {
  const { vertProperties, triVerts } = manifold.getMesh();
  return meshSolid({ vertices: Float64Array.from(vertProperties), triangles: triVerts });
}

test("the area of any tangle of loops is that under non-zero winding", () => {
  fc.assert(
    fc.property(tangles, (loops) => {
      expect(sectionArea(toSection(loops))).toBeCloseTo(CrossSection.nonZero(loops).area(), 4);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("one section is cut from another exactly", () => {
  fc.assert(
    fc.property(tangles, tangles, (a, b) => {
      const expected = CrossSection.nonZero(a).subtract(CrossSection.nonZero(b)).area();
      expect(sectionArea(clipSection(toSection(a), toSection(b), "outside"))).toBeCloseTo(expected, 4);
    }),
    { seed: 2, numRuns: 100 },
  );
});

test("a pixel is set where its centre is inside, with the front at the bottom and nothing off the grid", () => {
  const grid = { width: 4, height: 4, mmPerPx: 2 };
  expect([...rasterise(toSection([rectangle(-5, -5, 3.1, 2.9)]), grid, 7)]).toEqual([3, 0, 2, 7]);
  expect([...rasterise(toSection([rectangle(4.9, 6.9, 99, 99)]), grid, 1)]).toEqual([0, 2, 4, 1]);
  expect(rasterise(toSection([rectangle(1.1, 0, 2.9, 8)]), grid, 1)).toHaveLength(0);
  expect(rasterise(new Float64Array(), grid, 1)).toHaveLength(0);
});

test("pixels add up to the area", () => {
  const grid = { width: 2003, height: 2003, mmPerPx: 22 / 2003 };
  fc.assert(
    fc.property(tangles, (loops) => {
      const section = toSection(loops).map((mm) => mm + 11);
      const pixelArea = countPixels(rasterise(section, grid, 1)) * grid.mmPerPx ** 2;
      expect(Math.abs(pixelArea - sectionArea(section))).toBeLessThan(0.3);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("a flat top is in its layer and a flat bottom is not, though rounded to 32 bits", () => {
  const solid = solidOf(Manifold.cube([2, 3, 12]).translate([0, 0, 0.7]));
  expect(areas(solid, 0.7, 0.701, 12.7, 12.701)).toEqual([0, 6, 6, 0]);
});

test("placing scales, turns and moves", () => {
  const solid = solidOf(Manifold.cube([2, 3, 4])).place({ scale: 2, rotateDeg: 90, moveMm: [10, 20, 30] });
  expect(solid.boundsMm.flat().map((mm) => Number(mm.toFixed(9)))).toEqual([4, 20, 30, 10, 24, 38]);
  expect(areas(solid, 30, 31, 38)).toEqual([0, 24, 24]);
});

test("sections match manifold's, and times their thickness approach the volume", () => {
  const angles = fc.tuple(...Array(3).fill(fc.integer({ min: 0, max: 179 })));
  fc.assert(
    fc.property(angles, angles, fc.integer({ min: 1, max: 8 }), (first, second, radius) => {
      const bore = Manifold.cylinder(40, radius / 2, radius / 3, 12, true).rotate(second);
      const part = Manifold.cube([20, 12, 9], true)
        .rotate(first)
        .add(Manifold.sphere(radius, 16))
        .subtract(bore);
      const solid = solidOf(part);
      const [bottom, top] = solid.boundsMm.map((corner) => corner[2]);
      const thickness = (top - bottom) / 500;
      let volume = 0;
      for (let z = bottom + thickness / 2; z < top; z += thickness)
        volume += sectionArea(solid.section(z)) * thickness;
      expect(volume / part.volume()).toBeCloseTo(1, 2);
      expect(sectionArea(solid.section(1.234))).toBeCloseTo(part.slice(1.234).area(), 2);
    }),
    { seed: 4, numRuns: 25 },
  );
});

test("a lattice of many overlapping loops has its exact area too", () => {
  const corner = fc.integer({ min: 0, max: 60 });
  const cells = fc.array(fc.tuple(corner, corner, fc.boolean()), { minLength: 600, maxLength: 600 });
  fc.assert(
    fc.property(cells, (drawn) => {
      const loops = drawn.map(([x, y, square]) =>
        square
          ? rectangle(x, y, x + 3, y + 2)
          : [
              [x, y],
              [x + 1, y + 4],
              [x + 5, y - 1],
            ],
      );
      expect(sectionArea(toSection(loops))).toBeCloseTo(CrossSection.nonZero(loops).area(), 4);
    }),
    { seed: 6, numRuns: 5 },
  );
});

test("a tangle of hundreds of crossing bars has the area of their union", () => {
  const bars = Array.from({ length: 200 }, (_, at) => {
    const [cos, sin] = [Math.cos(at), Math.sin(at)];
    const offset = 9 * Math.sin(7 * at);
    return rectangle(-20, offset, 20, offset + 0.2).map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  });
  expect(sectionArea(toSection(bars)) / new CrossSection(bars, "NonZero").area()).toBeCloseTo(1, 3);
});

test("fifty thousand copies of one outline count once", () => {
  expect(sectionArea(toSection(Array(50_000).fill(rectangle(0, 0, 3, 2))))).toBeCloseTo(6);
});

test("sides that part by rounding alone, next to x = 0, are not taken to cross", () => {
  const x = 3.0616169991140216e-16;
  const loops = [
    [
      [3.447603846528761, 190],
      [x, 193.44760384652875],
      [2.628940166715986e-16, 198.47937869151977],
      [3.4, 203],
    ],
    [
      [x, 165.61768547571032],
      [x, 246.80547136956278],
      [-3, 200],
    ],
  ];
  let bands = 0;
  sweep(linkChains(toSection(loops), 0), () => expect(++bands).toBeLessThan(4));
  expect(bands).toBe(3);
});
