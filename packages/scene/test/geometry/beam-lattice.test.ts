import { sectionArea } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clipSection } from "../../src/geometry/section/clip.ts";
import { box, latticeXml, Manifold, meshXml, modelXml, read, threeMf, trianglesOf } from "./meshes.ts";

const upright = [
  [0, 0, 0],
  [0, 0, 10],
];
const readLattice = (mesh, { others = "", item = "", unit = "millimeter" } = {}) =>
  read(
    "lattice.3mf",
    threeMf(
      modelXml(
        `${others}<object id="1">${mesh}</object>`,
        `<item objectid="1" ${item}/>`,
        `unit="${unit}" requiredextensions="b"`,
      ),
    ),
  );
/** Each area as that of a circle, by its radius squared. */
const squaredRadii = ({ solid }, ...heights) =>
  heights.map((z) => Number((sectionArea(solid.section(z)) / Math.PI / 0.99715).toFixed(2)));

test.each([
  ["butt", [0, 1.21, 15.21, 0], [0, 10]],
  ["hemisphere", [0.75, 1.21, 15.21, 12], [-1, 14]],
  // The upper sphere is wider than the cone below it.
  ["sphere", [0.75, 1.21, 15.89, 12], [-1, 14]],
])("a tapered beam with %s caps", async (cap, expected, heights) => {
  const model = await readLattice(
    latticeXml(upright, ['v1="0" v2="1" r1="1" r2="4"'], `radius="9" cap="${cap}"`),
  );
  expect(squaredRadii(model, -0.5, 1 / 3, 29 / 3, 12)).toEqual(expected);
  expect(model.boundsMm.map(([, , z]) => z)).toEqual(heights);
});

test("a beam's own caps and radius come before the lattice's, and one that is too short is left out", async () => {
  const beams = ['v1="0" v2="1" r1="0.2" cap2="butt"', 'v1="1" v2="2"'];
  const mesh = latticeXml([...upright, [0, 0, 11]], beams, 'radius="5" minlength="2"');
  const model = await readLattice(mesh, { unit: "centimeter" });
  expect(squaredRadii(model, -1, 50, 101)).toEqual([3, 4, 0]);
});

test.each([
  ["mixed", [1, 9]],
  ["all", [4, 9]],
  ["none", [1, 1]],
])("balls in the mode %s", async (mode, expected) => {
  const attributes = `radius="1" b2:ballmode="${mode}" b2:ballradius="2"`;
  const balls = '<b2:balls><b2:ball vindex="1" r="3"/></b2:balls>';
  expect(
    squaredRadii(await readLattice(latticeXml(upright, ['v1="0" v2="1"'], attributes, balls)), 0, 10),
  ).toEqual(expected);
});

test.each([
  ["inside", [0, 1], [4, 6]],
  ["outside", [4, 3], [0, 10]],
])("clipping keeps what is %s the mesh, which moves with the lattice", async (mode, expected, heights) => {
  const attributes = `radius="2" cap="butt" clippingmode="${mode}" clippingmesh="2"`;
  const model = await readLattice(latticeXml(upright, ['v1="0" v2="1"'], attributes), {
    others: `<object id="2">${meshXml(box([9, 9, 2], [0, 0, 4]))}</object>`,
    item: 'transform="1 0 0 0 1 0 0 0 1 50 50 0"',
  });
  expect(squaredRadii(model, 2, 5)).toEqual(expected);
  expect(model.boundsMm.map(([, , z]) => z)).toEqual(heights);
});

test.each(["inside", "outside"] as const)(
  "clipping many beams keeps what is %s, and adds few edges to their section",
  async (mode) => {
    const feet = Array.from({ length: 400 }, (_, at) => [(at * 7.31) % 40, (at * 3.77) % 40, 0]);
    const points = [...feet, ...feet.map(([x, y]) => [x + 3, y + 5, 10])];
    const beams = feet.map((_, at) => `v1="${at}" v2="${at + 400}"`);
    const tube = Manifold.cylinder(10, 20, 20, 5).subtract(Manifold.cube([9, 9, 30], true));
    const mesh = meshXml(trianglesOf(tube.translate([21, 22, 0])));
    const sectionOf = async (xml, others) => (await readLattice(xml, { others })).solid.section(5);
    const whole = await sectionOf(latticeXml(points, beams, 'radius="0.5"'), "");
    const clipped = await sectionOf(
      latticeXml(points, beams, `radius="0.5" clippingmode="${mode}" clippingmesh="2"`),
      `<object id="2">${mesh}</object>`,
    );
    const swept = clipSection(whole, await sectionOf(mesh, ""), mode);
    expect(sectionArea(clipped)).toBeCloseTo(sectionArea(swept), 4);
    expect(clipped.length).toBeLessThan(whole.length);
  },
);

test("a lattice is united with its object's triangles", async () => {
  const lattice = '<b:beamlattice radius="1"><b:beams><b:beam v1="36" v2="37"/></b:beams></b:beamlattice>';
  const mesh = meshXml(box([10, 10, 10]))
    .replace("</vertices>", '<vertex x="0" y="5" z="0"/><vertex x="0" y="5" z="20"/></vertices>')
    .replace("</mesh>", `${lattice}</mesh>`);
  const { solid } = await readLattice(mesh);
  expect(sectionArea(solid.section(5))).toBeCloseTo(100 + Math.PI / 2, 1);
});

test("under any turn, shear or mirror, a cone's sections and bounds are those that Manifold finds", async () => {
  const entry = fc.integer({ min: -4, max: 4 }).map((value) => value / 2);
  const radius = fc.integer({ min: 1, max: 6 });
  const property = fc.asyncProperty(fc.tuple(...Array(9).fill(entry)), radius, radius, async (m, r1, r2) => {
    const cone = Manifold.cylinder(10, r1, r2, 256).transform([
      ...m.slice(0, 3),
      0,
      ...m.slice(3, 6),
      0,
      ...m.slice(6),
      0,
      1,
      2,
      3,
      1,
    ]);
    fc.pre(cone.volume() > 1);
    const mesh = latticeXml(upright, [`v1="0" v2="1" r1="${r1}" r2="${r2}"`], 'radius="1" cap="butt"');
    const { solid } = await readLattice(mesh, { item: `transform="${m.join(" ")} 1 2 3"` });
    const { min, max } = cone.boundingBox();
    expect(solid.boundsMm.flat()).toEqual([...min, ...max].map((mm) => expect.closeTo(mm, 2)));
    for (const share of [0.2, 0.45, 0.9]) {
      const z = min[2] + share * (max[2] - min[2]);
      expect(sectionArea(solid.section(z)) / cone.slice(z).area()).toBeCloseTo(0.998, 2);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  [/vertex 2 of 2/, 'v1="0" v2="2"', 'radius="1"'],
  [/negative radius/, 'v1="0" v2="1" r1="-1"', 'radius="1"'],
  [/cap "flat"/, 'v1="0" v2="1"', 'radius="1" cap="flat"'],
  [/no object "7"/, 'v1="0" v2="1"', 'radius="1" clippingmode="inside" clippingmesh="7"'],
  [/absurdly large/, 'v1="0" v2="1"', 'radius="1e30"'],
])("refuses with %s", async (message, beam, attributes) => {
  await expect(readLattice(latticeXml(upright, [beam], attributes))).rejects.toThrow(message);
});

test("beams in a support object keep the part at its height", async () => {
  const beams = latticeXml(upright, ['v1="0" v2="1"'], 'radius="1" cap="butt"');
  const part = meshXml(box([4, 4, 2], [-2, -2, 10]));
  const objects = `<object id="1">${part}</object><object id="2" type="support">${beams}</object>`;
  const model = await read("a.3mf", threeMf(modelXml(objects, '<item objectid="1"/><item objectid="2"/>')));
  expect(model.boundsMm.map(([, , z]) => z)).toEqual([expect.closeTo(0), 12]);
  expect(squaredRadii({ solid: model.supports }, 5)).toEqual([1]);
});
