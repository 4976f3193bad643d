import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSegmenter } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import { afterAll, expect, test } from "vitest";
import { Graph } from "../src/train/graph/graph.ts";

const folder = await mkdtemp(join(tmpdir(), "bedtwin-model-"));
afterAll(() => rm(folder, { recursive: true }));

/** Metal is whatever is bright. Every defect's score is the brightest pixel of its cell after recoat, and 0 after. */
async function thresholdModel({
  input = "image",
  size = ["H", "W"],
  kinds = 6,
  blockPx = 1,
  metalName = "metal",
} = {}) {
  const graph = new Graph();
  const image = graph.input(input, [1, 1, ...size]);
  const logits = graph.op("SpaceToDepth", [graph.op("Sub", [image, 0.3])], { blocksize: blockPx });
  graph.output(metalName, logits, [1, blockPx ** 2, "blockRows", "blockColumns"]);
  const brightest = graph.op("MaxPool", [image], { kernel_shape: [4, 4], strides: [4, 4] });
  const scores = graph.op("Concat", Array(kinds).fill(brightest), { axis: 1 });
  graph.output("recoat_defects", scores, [1, kinds, "rows", "columns"]);
  graph.output("exposure_defects", graph.op("Mul", [scores, 0]), [1, kinds, "rows", "columns"]);
  const file = join(folder, "model.onnx");
  await writeFile(file, graph.encode());
  return file;
}

const image = { width: 37, height: 21, data: new Uint8Array(37 * 21).fill(100) };
image.data.fill(200, 9 * 37 + 33, 10 * 37);

test.each([1, 4])("a user's model with blocks of %i is read onto the image's own pixels", async (blockPx) => {
  const segmenter = await loadSegmenter(await thresholdModel({ blockPx }));
  const exposed = await segmenter.segment(image, "exposure");
  expect([...exposed.metal]).toEqual([9, 33, 37, 1]);
  expect(exposed.defects.some((score) => score > 0)).toBe(false);

  const { metal, cells, defects } = await segmenter.segment(image, "recoat");
  expect(metal).toHaveLength(0);
  expect(cells).toEqual({ columns: 10, rows: 6, cellPx: 4 });
  const marked = [...defects.keys()].filter((at) => defects[at] > 0.5);
  expect(marked).toEqual([0, 60, 120, 180, 240, 300].flatMap((plane) => [plane + 28, plane + 29]));
});

test("calls that overlap do not disturb each other", async () => {
  const segmenter = await loadSegmenter(await thresholdModel());
  const blank = { ...image, data: image.data.map(() => 100) };
  await segmenter.segment(image, "exposure");
  const results = await Promise.all([image, blank].map((each) => segmenter.segment(each, "exposure")));
  expect(results.map(({ metal }) => metal.length)).toEqual([4, 0]);
});

test.each([
  [{ input: "pixels" }, /one input, "image" .* for a segmenter .* but has "pixels"/],
  [{ metalName: "mask" }, /lacks the output "metal"/],
  [{ size: [224, 224] }, /must take any size of image/],
  [{ kinds: 2 }, /"recoat_defects" must be float32 \[1, 6 or 7, H\/k, W\/k\], but is \[1, 2, 16, 24\]/],
])("a model with %j is refused in one line", async (fault, message) => {
  const error = await loadSegmenter(await thresholdModel(fault)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});

test("a file that is missing or is not a model is refused", async () => {
  await expect(loadSegmenter(join(folder, "absent.onnx"))).rejects.toThrow(/no such file/);
  await expect(loadSegmenter(folder)).rejects.toThrow(/is a folder/);
  for (const content of ["", "not a model"]) {
    await writeFile(join(folder, "text.onnx"), content);
    await expect(loadSegmenter(join(folder, "text.onnx"))).rejects.toThrow(/not an ONNX model/);
  }
});

test("a frame gives the same scores as the frame before, whether or not the model saw it last", async () => {
  const segmenter = await loadSegmenter();
  const frames = [3, 5, 7, 11].map((step) => ({
    ...image,
    data: image.data.map((grey, at) => grey + ((at * at) % step) * 4),
  }));
  const scoresWith = async (asBefore) => {
    const scores = [];
    for (const [at, frame] of frames.entries())
      scores.push(
        (await segmenter.segment(frame, "exposure", at ? asBefore(frames[at - 1]) : undefined)).defects,
      );
    return scores;
  };
  const inOrder = await scoresWith((frame) => frame);
  expect(inOrder).toEqual(await scoresWith(structuredClone));
  expect(inOrder).not.toEqual(await scoresWith(() => undefined));
});

test("a frame with none before it is scored alike at any time, and a flat one holds no metal", async () => {
  const segmenter = await loadSegmenter();
  const flat = (grey) => ({ width: 512, height: 512, data: new Uint8Array(512 * 512).fill(grey) });
  const alone = await segmenter.segment(flat(128), "exposure");
  const striped = { ...flat(0), data: flat(0).data.map((_, at) => 90 + (at % 50)) };
  await segmenter.segment(flat(128), "exposure", striped);
  expect((await segmenter.segment(flat(128), "exposure")).defects).toEqual(alone.defects);
  for (const grey of [40, 128, 220])
    expect((await segmenter.segment(flat(grey), "exposure")).metal).toHaveLength(0);
});
