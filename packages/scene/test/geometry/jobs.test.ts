// Files that bring their own supports, or several parts: what they hold, and where it stands on the plate.
import { join } from "node:path";
import { countPixels, planBuild, splitSpans, SUPPORT } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { parseScenario } from "../../src/scenario/parse.ts";
import { scratchFolder } from "../scratch-folder.ts";
import {
  areas,
  asciiCli,
  box,
  hatches,
  ilt,
  meshXml,
  modelXml,
  read,
  sidesOf,
  step,
  threeMf,
} from "./meshes.ts";

const square = (low, high) => [low, low, high, low, high, high, low, high];
const reversed = (lines) => lines.map(([x0, y0, x1, y1]) => [x1, y1, x0, y0]);

async function plan(name, content, part = {}, more = {}) {
  const file = join(scratchFolder({ [name]: content }), name);
  return planBuild(await parseScenario({ layerUm: 100, parts: [{ file, ...part }], ...more }, z.any()));
}
const heightsOf = ({ boundsMm }) => boundsMm.map(([, , mm]) => Number(mm.toFixed(3)));
const pixelsIn = (built, layer) =>
  Object.fromEntries([...splitSpans(built.reference(layer))].map(([id, spans]) => [id, countPixels(spans)]));

describe("3MF", () => {
  const object = (id, triangles, attributes = "") =>
    `<object id="${id}" ${attributes}>${meshXml(triangles)}</object>`;
  const cube = box([10, 10, 10]);
  const withCube = (other) =>
    threeMf(modelXml(object(1, cube) + other, '<item objectid="1"/><item objectid="2"/>'));

  test("a part stands on a support without thickness, which shows however it lies among the pixels", async () => {
    const wall = [
      [
        [5, 0, -5],
        [5, 10, -5],
        [5, 10, 0],
      ],
      [
        [5, 0, -5],
        [5, 10, 0],
        [5, 0, 0],
      ],
    ];
    for (const x of [100, 100.1, 100.2]) {
      const built = await plan("a.3mf", withCube(object(2, wall, 'type="support"')), { at: [x, 100] });
      expect(heightsOf(built.parts[0])).toEqual([5, 15]);
      expect(pixelsIn(built, 20)).toEqual({ [1 + SUPPORT]: 30 });
    }
  });

  test.each([
    ["support", 3.99],
    ["solidsupport", 100],
    ["surface", undefined],
  ])("a closed mesh of the type %s", async (type, area) => {
    const model = await read("a.3mf", withCube(object(2, box([10, 10, 5], [0, 0, -5]), `type="${type}"`)));
    expect([areas(model.solid, -1, 1), model.supports && areas(model.supports, -1)[0]]).toEqual([
      [0, 100],
      area,
    ]);
  });

  test("the type of an object with components is ignored", async () => {
    const group = '<object id="2" type="other"><components><component objectid="1"/></components></object>';
    const { solid } = await read("a.3mf", threeMf(modelXml(object(1, cube) + group, '<item objectid="2"/>')));
    expect(areas(solid, 5)).toEqual([100]);
  });

  test("a preview is never built: its alternative at full resolution is, or the file is refused", async () => {
    const preview = object(1, cube, 'pa:modelresolution="lowres"');
    const alternative =
      '<pa:alternatives><pa:alternative objectid="3" path="/3D/full.model"/></pa:alternatives>';
    const file = threeMf(modelXml(preview.replace("</mesh>", `</mesh>${alternative}`)), {
      "3D/full.model": modelXml(object(3, box([5, 5, 5])), ""),
    });
    expect(areas((await read("a.3mf", file)).solid, 2)).toEqual([25]);
    await expect(read("a.3mf", threeMf(modelXml(preview)))).rejects.toThrow(/marked as lowres/);
  });
});

describe("Common Layer Interface", () => {
  const outline = { direction: 1, points: square(0, 1000) };
  const [outer, hole] = [square(0, 1000), square(300, 700)].map(sidesOf);
  const fill = [[100, 100, 900, 100]];

  test.each([
    [
      "open polylines",
      asciiCli([
        [100, [{ direction: 2, points: [0, 500, 400, 500, 1000, 500] }]],
        [200, [outline]],
      ]),
    ],
    [
      "hatches",
      asciiCli([
        [100, []],
        [200, [outline]],
      ]).replaceAll("POWER/200", hatches([0, 500, 1000, 500])),
    ],
  ])("a part stands on supports that are %s", async (_, content) => {
    const built = await plan("a.cli", content);
    expect(heightsOf(built.parts[0])).toEqual([1, 2]);
    expect([pixelsIn(built, 5), pixelsIn(built, 15)]).toEqual([{ [1 + SUPPORT]: 30 }, { 1: 900 }]);
  });

  test("fill is no support, even along the outline or in a wall thinner than a track", async () => {
    const sliver = { direction: 1, points: [2000, 0, 2002, 0, 2002, 1000, 2000, 1000] };
    const lines = hatches(...fill, ...outer, [2001, 0, 2001, 1000]);
    const { supports } = await read("a.cli", asciiCli([[10, [outline, sliver]]]).replace("POWER/200", lines));
    expect(supports).toBeUndefined();
  });

  test.each([
    ["in order", [...outer, ...reversed(hole)], 84],
    ["with the hole the same way round", [...hole, ...outer], 84],
    [
      "out of order and direction, among fill",
      [outer[2], ...fill, ...reversed([outer[0]]), outer[3], outer[1]],
      100,
    ],
    ["with an island in the hole", [...outer, ...hole, ...sidesOf(square(400, 600))], 88],
    ["in two passes", [...outer, ...sidesOf(square(10, 990))], 100],
  ])("contours that are written as hatches, %s", async (_, lines, area) => {
    const model = await read("a.cli", asciiCli([[10, []]]).replace("POWER/200", hatches(...lines)));
    expect([areas(model.solid, 0.1), model.supports]).toEqual([[area], undefined]);
  });
});

describe("ILT", () => {
  const sides = sidesOf(square(-2000, -1000));
  const job = ilt({
    // A down-facing side lies in a file of its own.
    "001_s1_vk": [[200, 300], sides.slice(1)],
    "001_s1_uk": [[200, 300], sides.slice(0, 1)],
    "001_s1_vs": [[200, 300], [[-1900, -1500, -1100, -1500]]],
    "001_st_sx": [[100], [[-2000, -1500, -1000, -1500]]],
    "002_s1_vk": [[200, 300, 400], sidesOf(square(0, 500))],
    "002_st_vk": [[100], sidesOf(square(0, 200))],
    "002_st_vs": [[100], [[10, 100, 190, 100]]],
  });

  test("each part has its own contours and supports", async () => {
    const { parts, solid } = await read("job.ilt", job);
    expect(parts.map((part) => [part.name, ...areas(part.solid, 2), ...areas(part.supports, 1)])).toEqual([
      ["001", 100, 1],
      ["002", 25, 4],
    ]);
    expect(areas(solid, 2, 4)).toEqual([125, 25]);
  });

  test("the parts get ids that faults can name, and keep their places about the middle of the plate", async () => {
    const { parts } = await plan("job.ilt", job, {}, { faults: [{ part: 2 }] });
    expect(parts.map(({ id, boundsMm }) => [id, ...boundsMm.flat()])).toEqual([
      [1, 105, 105, 1, 115, 115, 3],
      [2, 125, 125, 1, 130, 130, 4],
    ]);
    await expect(plan("job.ilt", job, {}, { faults: [{ part: 3 }] })).rejects.toThrow(/no part 3/);
  });

  test("`at` and `rotateDeg` move the job as one", async () => {
    const { parts } = await plan("job.ilt", job, { id: 5, at: [50, 50], rotateDeg: 180 });
    expect(parts.map(({ id, boundsMm }) => [id, Number(boundsMm[0][0].toFixed(3))])).toEqual([
      [1, 37.5],
      [5, 52.5],
    ]);
  });

  test.each([
    [/no .cli file/, ilt({})],
    [/part 001 has no closed contour/, ilt({ "001_s1_vs": [[10], [[0, 0, 9, 9]]] })],
    [/in modelsection_001_s1_vk.cli, line/, ilt({ "001_s1_vk": [[10], [[0, 0, 9]]] })],
  ])("refuses with %s", async (message, content) => {
    await expect(read("job.ilt", content)).rejects.toThrow(message);
  });
});

describe("STEP", () => {
  test("lengths are in the file's unit, and a part has its product's name", async () => {
    const { parts } = await plan("a.STP", step({ Clamp: box([1, 2, 3]) }, ".CENTI."));
    expect([parts[0].name, ...parts[0].boundsMm.flat()]).toEqual(["Clamp", 120, 115, 0, 130, 135, 30]);
  });

  test("bodies that touch are one part, and the others keep their names and places", async () => {
    const bodies = { Base: box([9, 9, 2]), Boss: box([3, 3, 3], [3, 3, 2]), Pin: box([2, 2, 8], [20, 0, 0]) };
    const { parts } = await plan("a.step", step(bodies), { at: [11, 4.5] });
    expect(parts.map(({ name, boundsMm }) => [name, ...boundsMm.flat()])).toEqual([
      ["Base, Boss", 0, 0, 0, 9, 9, 5],
      ["Pin", 20, 0, 0, 22, 2, 8],
    ]);
  });

  test("a file is triangulated once, however often it is read", async () => {
    const content = step({ Clamp: box([1, 2, 3]) }, ".CENTI.");
    expect((await read("a.step", content)).solid).toBe((await read("b.step", content)).solid);
  });

  test.each([
    [
      /parts in other files, such as lid.stp/,
      step({ A: box([1, 1, 1]) }).replace("DATA;", "DATA;\n#9999=DOCUMENT_FILE('lid.stp','','',#9998,'',$);"),
    ],
    [/cut short/, step({ A: box([1, 1, 1]) }).slice(0, 2000)],
    [/not a sound STEP file/, "ISO-10303-21;\n???\nEND-ISO-10303-21;"],
  ])("refuses with %s", async (message, content) => {
    await expect(read("a.step", content)).rejects.toThrow(message);
  });
});

test.each(["slm", "sli", "openjz", "MTT"])(
  "a closed .%s file is refused with what to export",
  async (extension) => {
    await expect(read(`a.${extension}`, "x")).rejects.toThrow(
      /a closed format. Export the job .* as 3MF, ILT or .cli/,
    );
  },
);

test("a CAD program's own file is refused with what to export", async () => {
  await expect(read("a.SLDPRT", "x")).rejects.toThrow(/SolidWorks. Export it as STL, 3MF or STEP/);
});
