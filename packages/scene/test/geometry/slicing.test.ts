import {
  countPixels,
  measureSpans,
  modelStack,
  parseScenario,
  planBuild,
  planStack,
  readReferenceImage,
  writeReferences,
} from "@bedtwin/scene";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { scratchFolder } from "../scratch-folder.ts";
import { binaryStl, box, read } from "./meshes.ts";

const stackOf = async (triangles, options?) =>
  modelStack(await read("part.stl", binaryStl(triangles)), options);
const planOf = async (...parts) => planBuild(await parseScenario({ layerUm: 500, parts }, z.never()));

test("layers count from the model's lowest point, and the last is cut at its top", async () => {
  const stack = await stackOf(box([10, 10, 1.25], [0, 0, -3]), { layerUm: 500 });
  expect(stack.heightsMm).toEqual([-2.5, -2, -1.75]);
  expect([-3, -2.5, -2.4, -1.75, -1.7].map((zMm) => stack.measure(zMm).layer)).toEqual([null, 1, 2, 3, null]);
});

test.each([
  [0.5, 13, /inches or metres/],
  [15_000, 3750, /microns/],
])("a cube of %d mm gets a note, and pictures that show it", async (sizeMm, layers, note) => {
  const stack = await stackOf(box([sizeMm, sizeMm, sizeMm], [-sizeMm, 0, 0]));
  expect(stack.heightsMm).toHaveLength(layers);
  expect(stack.notes[0]).toMatch(note);
  const { grid, reference } = stack.pictures();
  expect((countPixels(reference(layers)) * grid.mmPerPx ** 2) / sizeMm ** 2).toBeCloseTo(1, 2);
});

test("too many layers, or too small a bed, are refused", async () => {
  await expect(stackOf(box([9, 9, 2000]), { layerUm: 1 })).rejects.toThrow(/over the limit of 1000000/);
  expect((await stackOf(box([90, 9, 2]), { bedMm: 50 })).pictures).toThrow(/90 mm across and the bed 50 mm/);
});

test.each([
  [
    [30, 60, 0],
    [36, 63],
  ],
  [
    [-30, 60, 0],
    [125, 125],
  ],
])("a model at %j is read back by a scenario around %j", async (at, centre) => {
  const folder = join(scratchFolder(), "new", "references");
  const stack = await stackOf(box([12, 6, 1], at), { layerUm: 500 });
  await writeReferences(stack.pictures(), [1, 2], folder);
  const plan = await planOf({ references: folder });
  expect(plan.layerCount).toBe(2);
  expect(measureSpans(plan.reference(2), plan.grid)).toMatchObject({
    areaMm2: expect.closeTo(72),
    centroid: centre.map((mm) => expect.closeTo(mm)),
  });
});

test("a plate's images carry part ids, with supports in a subfolder, and a scenario reads both back", async () => {
  const folder = scratchFolder();
  const shape = { shape: "box", sizeMm: [10, 10, 1] };
  const plan = await planOf(
    { id: 3, ...shape, at: [50, 50] },
    { id: 300, ...shape, at: [90, 50], raiseMm: 1 },
  );
  const stack = planStack(plan);
  expect(await writeReferences(stack.pictures(), [1, 2, 3, 4], folder)).toEqual({
    withSupports: 2,
    blank: 0,
  });
  const idsIn = async (file) => [
    ...new Set((await readReferenceImage(join(folder, file))).spans.filter((_, at) => at % 4 === 3)),
  ];
  expect(
    await Promise.all(["layer-00001.png", "supports/layer-00001.png", "layer-00003.png"].map(idsIn)),
  ).toEqual([[3], [300], [300]]);
  expect(stack.measure(0.5).areaMm2).toBeCloseTo(100);
  expect(stack.measure(0.5).supportAreaMm2).toBeGreaterThan(0);
  const readBack = await planOf({ references: folder });
  expect([1, 2, 3, 4].map(readBack.reference)).toEqual([1, 2, 3, 4].map(plan.reference));
});

test("a folder's images are never overwritten or mixed with others, but the same slicing may be repeated", async () => {
  const [first, second] = [
    (await stackOf(box([10, 10, 1]))).pictures(),
    (await stackOf(box([20, 10, 1]))).pictures(),
  ];
  const folder = scratchFolder({ "notes.txt": "mine" });
  await writeReferences(first, [2], folder);
  await writeReferences(first, [2, 3], folder);
  const before = readFileSync(join(folder, "layer-00002.png"));
  await expect(writeReferences(second, [1, 2, 3], folder)).rejects.toThrow(/not an image of this slicing/);
  await expect(writeReferences(first, [1, 2], folder)).rejects.toThrow(/layer-00003.png is not an image/);
  await expect(writeReferences(first, [1], join(folder, "notes.txt"))).rejects.toThrow(/is a file/);
  expect(readdirSync(folder).sort()).toEqual(["layer-00002.png", "layer-00003.png", "notes.txt"]);
  expect(readFileSync(join(folder, "layer-00002.png"))).toEqual(before);
});
