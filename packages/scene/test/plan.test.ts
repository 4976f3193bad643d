import { join } from "node:path";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  combineSpans,
  countPixels,
  encodeIdPng,
  mapSpans,
  measureSpans,
  parseScenario,
  planBuild,
  SUPPORT,
  toSpans,
} from "../src/index.ts";
import { scratchFolder } from "./scratch-folder.ts";

const plan = async (parts, more = {}) => planBuild(await parseScenario({ parts, ...more }, z.unknown()));
const only = (build, layer, value) => mapSpans(build.reference(layer), (found) => (found === value ? 1 : 0));
const areaMm2 = (build, layer, value = 1) => countPixels(only(build, layer, value)) * build.grid.mmPerPx ** 2;
const layers = (build) => Array.from({ length: build.layerCount }, (_, index) => index + 1);
const volumeMm3 = (build, value = 1) =>
  layers(build).reduce((sum, layer) => sum + (areaMm2(build, layer, value) * build.layerUm) / 1000, 0);
const near = (values) => values.map((value) => expect.closeTo(value, 2));

const box = (x, y, z, more = {}) => ({ shape: "box", sizeMm: [x, y, z], ...more });
const square = [
  [-10, -10],
  [10, -10],
  [10, 10],
  [-10, 10],
];
/** A post 4 mm wide with an arm that reaches out 16 mm, from 6 mm up. */
const cantilever = {
  shape: "profile",
  depthMm: 10,
  pointsMm: [
    [0, 0],
    [4, 0],
    [4, 6],
    [20, 6],
    [20, 8],
    [0, 8],
  ],
};

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => [corner & 1, (corner >> 1) & 1, corner >> 2]);
const FACES = ["021", "123", "456", "576", "014", "154", "263", "673", "042", "246", "135", "375"];
function cubeFile(side) {
  const vertices = CORNERS.map((corner) => `v ${corner.map((unit) => (unit - 3) * side).join(" ")}`);
  const faces = FACES.map((face) => `f ${[...face].map((corner) => +corner + 1).join(" ")}`);
  return join(scratchFolder({ "cube.obj": [...vertices, ...faces].join("\n") }), "cube.obj");
}

describe("shapes", () => {
  test.each([
    [box(20, 10, 4), 800],
    [{ shape: "cylinder", diameterMm: 30, heightMm: 4 }, Math.PI * 225 * 4],
    [{ shape: "cylinder", diameterMm: 40, wallMm: 5, heightMm: 4 }, Math.PI * 175 * 4],
    [{ shape: "cylinder", diameterMm: 30, topDiameterMm: 0, heightMm: 15 }, Math.PI * 225 * 5],
    [{ shape: "sphere", diameterMm: 20 }, (Math.PI * 4000) / 3],
    [{ shape: "prism", pointsMm: square, heightMm: 10, twistDeg: 70, topScale: 0.5 }, 7000 / 3],
    [cantilever, 640],
    [
      {
        shape: "group",
        bodies: [
          box(20, 20, 2),
          { shape: "prism", pointsMm: square.toReversed(), heightMm: 2, offsetMm: [10, 0, 1] },
        ],
      },
      1400,
    ],
  ])("the layers of %j add up to its volume", async (shape, volume) => {
    expect(Math.abs(volumeMm3(await plan([shape])) / volume - 1)).toBeLessThan(0.01);
  });

  test("a twist is anticlockwise, and within the bounds", async () => {
    const build = await plan([
      {
        shape: "prism",
        pointsMm: [
          [0, 0],
          [20, 0],
          [20, 1],
          [0, 1],
        ],
        heightMm: 4,
        twistDeg: 180,
      },
    ]);
    expect(build.parts[0].boundsMm[1][1] - build.parts[0].boundsMm[0][1]).toBeCloseTo(21.02, 1);
    expect(measureSpans(only(build, 50, 1), build.grid).centroid[1]).toBeCloseTo(125.5, 0);
  });
});

describe("placing", () => {
  test("a file's part is scaled, turned, centred on `at` and stood on the plate", async () => {
    const build = await plan([{ file: cubeFile(5), scale: 2, rotateDeg: 45, at: [80, 120], energy: 1.2 }]);
    const half = 5 * Math.SQRT2;
    const boundsMm = [near([80 - half, 120 - half, 0]), near([80 + half, 120 + half, 10])];
    expect(build.parts).toEqual([{ id: 1, name: "cube", energy: 1.2, boundsMm }]);
    expect(measureSpans(build.reference(1), build.grid).centroid).toEqual(near([80, 120]));
  });

  test.each([
    [10, 250],
    [10.00001, 250],
    [9.99999, 250],
    [10.01, 251],
  ])("a part %f mm tall fills %i layers", async (height, count) => {
    const build = await plan([box(10, 10, height)]);
    expect([build.layerCount, ...[0, 1, count, count + 1].map((layer) => areaMm2(build, layer))]).toEqual(
      near([count, 0, 100, 100, 0]),
    );
  });

  test("one part alone goes to the centre, and two large ones still fit", async () => {
    expect((await plan([box(20, 10, 1)])).parts[0].boundsMm).toEqual([
      [115, 120, 0],
      [135, 130, 1],
    ]);
    const { parts } = await plan([box(110, 200, 1), box(110, 200, 1)]);
    expect(parts.map(({ boundsMm }) => boundsMm[0][0])).toEqual([12.5, 127.5]);
  });

  test("arranged parts keep clear of each other and of fixed ones", async () => {
    const side = fc.integer({ min: 2, max: 45 });
    const property = fc.asyncProperty(fc.array(fc.tuple(side, side), { maxLength: 12 }), async (sizes) => {
      const build = await plan([
        box(40, 40, 0.1, { at: [120, 130] }),
        ...sizes.map(([x, y]) => box(x, y, 0.1)),
      ]);
      expect(build.parts[0].boundsMm[0]).toEqual([100, 110, 0]);
      expect(build.parts.map(({ id }) => areaMm2(build, 1, id))).toEqual(
        near([1600, ...sizes.map(([x, y]) => x * y)]),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("parts may nest and touch", async () => {
    const tube = { shape: "cylinder", diameterMm: 40, wallMm: 3, heightMm: 2, at: [50, 50] };
    const build = await plan([tube, box(10, 10, 2, { at: [45, 50] }), box(10, 10, 2, { at: [55, 50] })]);
    expect([areaMm2(build, 1, 2), areaMm2(build, 1, 3)]).toEqual(near([100, 100]));
  });

  test.each([
    [
      [box(20, 10, 1, { at: [5, 100] })],
      "Part 1 (box) hangs off the plate at [5, 100]; `at` is its centre, so use x from 10 to 240 and y from 5 to 245",
    ],
    [
      [box(300, 5, 1)],
      "covers 300 × 5 mm, and the plate is 250 × 250 mm; set `rotateDeg` to 35, or set `scale` to 0.83 or less",
    ],
    [
      [box(9, 9, 300, { raiseMm: 30 })],
      "reaches 330 mm high, and the machine builds 325 mm; lower `raiseMm`",
    ],
    [[box(200, 200, 1), box(200, 200, 1)], "cannot all be arranged"],
    [
      [{ ...cantilever, at: [50, 50] }, box(4, 4, 7, { at: [56, 50] })],
      "Part 1 (profile) and part 2 (box) overlap near [56, 50], 6 mm up",
    ],
    [[box(0.1, 0.1, 5)], "slices to nothing"],
    [
      [
        {
          shape: "prism",
          pointsMm: [
            [0, 0],
            [5, 5],
            [9, 9],
          ],
          heightMm: 5,
        },
      ],
      "slices to nothing",
    ],
  ])("says what to change for %j", async (parts, message) => {
    await expect(plan(parts)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(message),
    });
  });

  test.each([
    [1, 25.4],
    [0.02, 1000],
    [20_000, 0.001],
  ])("a file's side of %f suggests scale %f", async (side, scale) => {
    const file = cubeFile(side);
    await expect(plan([{ file }])).rejects.toThrow(`\`scale: ${scale}\``);
    expect((await plan([{ file, scale }])).parts[0].boundsMm[1][2]).toBeCloseTo(side * scale);
  });

  test("a small part gets a note, and `scale: 1` confirms a tiny one", async () => {
    expect((await plan([{ file: cubeFile(5) }])).notes).toEqual([expect.stringContaining("scale: 25.4")]);
    expect(await plan([{ file: cubeFile(1), scale: 1 }])).toMatchObject({ layerCount: 25, notes: [] });
  });
});

describe("supports", () => {
  const supportMm2 = (build, ...at) => at.map((layer) => areaMm2(build, layer, SUPPORT + 1));

  test("fill the space under an arm, from the plate to its underside", async () => {
    const build = await plan([cantilever]);
    expect(supportMm2(build, 151, 1, 150)).toEqual(near([0, 160, 160]));
    expect([areaMm2(build, 150), areaMm2(build, 151)]).toEqual(near([40, 200]));
  });

  test.each([
    ["auto", 200, 160],
    ["base", 40, 0],
    ["none", 0, 0],
  ])("%s, under a raised part", async (supports, low, high) => {
    const build = await plan([{ ...cantilever, raiseMm: 2, supports }]);
    expect(supportMm2(build, 1, 50, 51)).toEqual(near([low, low, high]));
    expect([areaMm2(build, 50), areaMm2(build, 51), build.parts[0].boundsMm[0][2]]).toEqual(near([0, 40, 2]));
    expect(build.notes).toHaveLength(supports === "none" ? 1 : 0);
  });

  test("stop on the part itself, and on another part", async () => {
    const bodies = [cantilever, box(20, 10, 2, { offsetMm: [10, 0, 0] })];
    expect(supportMm2(await plan([{ shape: "group", bodies }]), 50, 51, 150)).toEqual(near([0, 160, 160]));
    const nested = await plan([
      { ...cantilever, at: [50, 50] },
      box(4, 4, 2, { at: [56, 50], raiseMm: 1, supports: "none" }),
    ]);
    expect(supportMm2(nested, 1, 75, 76)).toEqual(near([144, 144, 160]));
  });

  test("are never under a slope steeper than the angle, and always under a flatter one", async () => {
    const degrees = (min, max) => fc.integer({ min, max });
    const inputs = [degrees(25, 65), fc.constantFrom(-3, 0, 3), degrees(0, 90), fc.boolean()];
    const property = fc.asyncProperty(...inputs, async (supportAngleDeg, steeper, rotateDeg, round) => {
      const top = 20 + 10 / Math.tan(((supportAngleDeg + steeper) * Math.PI) / 180);
      const shape = round
        ? { shape: "cylinder", diameterMm: 20, topDiameterMm: top }
        : { shape: "prism", pointsMm: square, topScale: top / 20 };
      const build = await plan([{ ...shape, heightMm: 5, rotateDeg, supportAngleDeg }]);
      const covered = supportMm2(build, 1)[0] / (areaMm2(build, build.layerCount) - areaMm2(build, 1));
      if (steeper < 0) expect(covered).toBeGreaterThan(0.97);
      else expect(covered).toBe(0);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("under a sphere reach out to where it is 45 degrees, with no gap above or below", async () => {
    const build = await plan([{ shape: "sphere", diameterMm: 30, raiseMm: 1 }]);
    expect(supportMm2(build, 1)[0] / (Math.PI * 112.5)).toBeCloseTo(1, 1);
    for (const layer of layers(build).slice(1, 200)) {
      const loose = (next) =>
        combineSpans(only(build, layer, SUPPORT + 1), build.reference(next), (a, b) => (b ? 0 : a));
      expect(loose(layer - 1).length + loose(layer + 1).length).toBe(0);
    }
  });

  test("leave out a lip one pixel wide", async () => {
    const bodies = [box(10, 10, 4), box(10.67, 10.67, 1, { offsetMm: [0, 0, 3] })];
    const build = await plan([{ shape: "group", bodies }]);
    expect([countPixels(build.reference(1)), countPixels(build.reference(100))]).toEqual([30 * 30, 32 * 32]);
  });

  test("do not mistake the thick layers of a sliced file for overhangs", async () => {
    const slices = Array.from({ length: 40 }, (_, index) => {
      const points = [...square, square[0]].flat().map((value) => value * (1 + index * 0.008));
      return `$$LAYER/${(index + 1) / 10}\n$$POLYLINE/1,1,5,${points.join(",")}`;
    });
    const text = `$$HEADERSTART\n$$ASCII\n$$UNITS/1\n$$HEADEREND\n$$GEOMETRYSTART\n${slices.join("\n")}\n$$GEOMETRYEND\n`;
    const file = join(scratchFolder({ "part.cli": text }), "part.cli");
    expect(volumeMm3(await plan([{ file }]), SUPPORT + 1)).toBe(0);
    expect(volumeMm3(await plan([{ file, supportAngleDeg: 60 }]), SUPPORT + 1)).toBeGreaterThan(400);
  });

  test("that a 3MF brings are used in place of generated ones", async () => {
    const object = (id, type, side, z) => `<object id="${id}" type="${type}"><mesh><vertices>
      ${CORNERS.map((c) => `<vertex x="${c[0] * side}" y="${c[1] * side}" z="${c[2] * side + z}"/>`).join("")}</vertices><triangles>
      ${FACES.map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`).join("")}</triangles></mesh></object>`;
    const model = `<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
      ${object(1, "model", 10, 4)}${object(2, "solidsupport", 4, 0)}</resources>
      <build><item objectid="1"/><item objectid="2"/></build></model>`;
    const rels = `<Relationships><Relationship Target="/3D/3dmodel.model"
      Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>`;
    const zip = zipSync({ "3D/3dmodel.model": strToU8(model), "_rels/.rels": strToU8(rels) });
    const build = await plan([{ file: join(scratchFolder({ "part.3mf": zip }), "part.3mf"), raiseMm: 1 }]);
    expect([...supportMm2(build, 1, 125, 126), areaMm2(build, 126)]).toEqual(near([16, 16, 0, 100]));
  });
});

describe("a folder of references", () => {
  /** Five pixels a side, so each is 50 mm; the values run along the front of the bed. */
  const image = (...front) => encodeIdPng(toSpans(Uint16Array.of(...Array(20).fill(0), ...front), 5), 5, 5);

  test("keeps its ids, starts at layer 1, fills gaps, and is arranged around", async () => {
    const references = scratchFolder({
      "10.png": await image(7, 0, 300, 0, 0),
      "12.png": await image(7, 0, 0, 0, 7),
    });
    const build = await plan([{ references, name: "job" }, box(10, 10, 0.04)]);
    expect(build.parts.map(({ id, name }) => [id, name])).toEqual([
      [1, "box"],
      [7, "job 7"],
      [300, "job 300"],
    ]);
    expect(build.parts[2].boundsMm).toEqual([near([100, 0, 0]), near([150, 50, 0.08])]);
    expect(layers(build).map((layer) => areaMm2(build, layer, 7))).toEqual(near([2500, 2500, 5000]));
    expect(build.notes).toEqual([
      expect.stringContaining("no image: 11."),
      expect.stringContaining("layer 10"),
    ]);
    await expect(plan([{ references }, box(9, 9, 1, { id: 7 })])).rejects.toThrow("already has a part 7");
    await expect(plan([{ references }], { faults: [{ part: 8 }] })).rejects.toThrow("there is no part 8");
  });

  test("of masks has a part for each region, or one part when given an id", async () => {
    const references = scratchFolder({ "1.png": await image(255, 0, 255, 0, 0) });
    expect((await plan([{ references }])).parts.map(({ id }) => id)).toEqual([1, 2]);
    expect(areaMm2(await plan([{ references, id: 5 }]), 1, 5)).toBeCloseTo(5000);
  });

  test("of packed colours needs its layout", async () => {
    const packed = sharp(Uint8Array.of(1, 0, 9, 0, 0, 4), { raw: { width: 2, height: 1, channels: 3 } });
    const references = scratchFolder({ "1.png": await packed.png().toBuffer() });
    const build = await plan([{ references, layout: { idBits: [0, 7], anySet: [16] } }]);
    expect(build.parts.map(({ id, boundsMm }) => [id, boundsMm[1][0]])).toEqual([near([9, 125])]);
    await expect(plan([{ references }])).rejects.toThrow("is in colour");
    await expect(plan([{ references, layout: { idBits: [0, 7], allSet: [20] } }])).rejects.toThrow(
      "marks no pixel",
    );
  });
});
