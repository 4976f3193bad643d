import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { inspectFolder } from "../src/index.ts";
import { thresholdSegmenter } from "./drawing.ts";
import { frameFolder, PART, pngOf, referenceOf, SIZE } from "./frame-folder.ts";

/** The parts that `inspect` and `monitor` each find planned in every frame, as `id:mm²`. */
async function planned(frames, references, { layout, layoutFile } = {}) {
  const { put, judgeAll, store, folder } = frameFolder();
  for (const [at, name] of frames.entries()) put(name, await pngOf(at));
  for (const [name, bytes] of Object.entries(references)) put(`References/${name}`, await bytes);
  if (layoutFile) put("layout.yaml", layoutFile);
  const inspection = await inspectFolder(folder, {
    phase: "exposure",
    bedMm: 80,
    recoatAxis: "x",
    model: thresholdSegmenter,
    reference: join(folder, "References"),
    layout: layoutFile && join(folder, "layout.yaml"),
  });
  await judgeAll({ layout });
  return [inspection.frames, store.results(1)].map((results) =>
    results.map(({ parts }) => parts.map(({ id, referenceAreaMm2 }) => `${id}:${referenceAreaMm2}`).join()),
  );
}

/** A reference of 10 mm² for each unit of its size. */
const sized = (size) => referenceOf([[20, 20, 10, 4 * size, 0]]);

test.each([
  ["names, in any case", ["A1.png", "A2.png"], { "a2.PNG": 2, "a1.png": 1 }, ["1:10", "1:20"]],
  ["layers", ["0.png", "1.png"], { "plan 1.png": 1, "plan 2.png": 2 }, ["1:10", "1:20"]],
  ["names before layers", ["0.png", "1.png"], { "1.png": 1, "2.png": 2 }, ["", "1:10"]],
  ["one for all", ["1.png", "2.png"], { "plan.png": 3 }, ["1:30", "1:30"]],
])("inspect and monitor pair alike by %s", async (_, frames, sizes, parts) => {
  const references = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, sized(size)]));
  expect(await planned(frames, references)).toEqual([parts, parts]);
});

test("both read ids that are packed in colours, and keep two regions of one id together", async () => {
  const colours = Buffer.alloc(3 * SIZE.width * SIZE.height);
  const [left, top] = PART;
  // Part 263 twice, and then once without the bit that marks it as melted.
  for (const [at, colour] of [0x010107, 0x010107, 0x000107].entries())
    colours.writeUIntBE(colour, 3 * (top * SIZE.width + left + 9 * at), 3);
  const packed = sharp(colours, { raw: { ...SIZE, channels: 3 } })
    .png()
    .toBuffer();
  const layouts = { layout: { idBits: [0, 11], anySet: [16] }, layoutFile: "idBits: [0, 11]\nanySet: [16]" };
  expect(await planned(["1.png"], { "1.png": packed }, layouts)).toEqual([["263:0.5"], ["263:0.5"]]);
});
