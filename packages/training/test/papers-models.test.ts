import { isThreshold, loadSegmenter, MODEL_NAMES, readModelFile } from "@bedtwin/monitor";
import { expect, test } from "vitest";
import { scoreMetal } from "../src/compare/metal.ts";
import { ratesOf } from "../src/confusion.ts";
import { framesOfBuild } from "../src/train/samples/training-frames.ts";
import { evenPatches, scorePatches } from "../src/train/score-patches.ts";

const UNSEEN_SEED = -4;
const patches = evenPatches(UNSEEN_SEED, 40);

test.each(["squeezenet", "squeezenet-single", "squeezenet-pruned"])(
  "the shipped %s knows most patches",
  async (name) => {
    expect(ratesOf(await scorePatches(await loadSegmenter(name), patches)).accuracy).toBeGreaterThan(0.65);
  },
);

test("the shipped Xception U-Net marks metal better than either threshold", async () => {
  const builds = Array.from({ length: 40 }, (_, build) => [...framesOfBuild(UNSEEN_SEED, build)]).flat();
  const frames = builds.filter(({ phase }) => phase === "exposure");
  const iouOf = async (name) => (await scoreMetal(await loadSegmenter(name), frames)).frameIou;
  expect(await iouOf("xception-unet")).toBeGreaterThan(
    0.1 + Math.max(await iouOf("otsu"), await iouOf("adaptive")),
  );
});

test("all the shipped weights are under 15 MB", async () => {
  const files = await Promise.all(MODEL_NAMES.filter((name) => !isThreshold(name)).map(readModelFile));
  expect(files).toHaveLength(5);
  expect(files.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(15e6);
});
