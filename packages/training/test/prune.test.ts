import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSession } from "@bedtwin/monitor";
import { Random } from "@bedtwin/synth-data";
import { afterAll, expect, test } from "vitest";
import { ratesOf } from "../src/confusion.ts";
import { compareModels, comparisonTables, pruneModel } from "../src/index.ts";
import { countChannels, pruneChannels } from "../src/prune/channels.ts";
import { NETWORKS } from "../src/train/networks/networks.ts";
import { architectureOf, exportModel, firstWeights } from "../src/train/weights.ts";

const folder = await mkdtemp(join(tmpdir(), "bedtwin-prune-"));
afterAll(() => rm(folder, { recursive: true }));

test("the paper counts as many channels in its SqueezeNet, less the six of its head", () => {
  expect(countChannels(NETWORKS.squeezenet)).toBe(64 + 2 * (144 + 288 + 432 + 576));
});

test("pruning finds the channels that do nothing, and the network then answers as before", async () => {
  const random = new Random(1, "prune");
  const weights = firstWeights(NETWORKS.squeezenet, random);
  // Every eighth channel of this layer never passes its ReLU, so at least these 16 can go.
  weights["fire5.expand3.bias"].forEach((_, at, biases) => (biases[at] = at % 8 === 3 ? -1e4 : 0));
  const image = new Float32Array(12 * 3 * 224 ** 2).map(() => 0.5 + 0.05 * random.normal());
  const classesTargets = new Float32Array(72).map((_, at) => +(at % 7 === 0));
  const batch = { image, classesTargets, classesWeights: new Float32Array(72).fill(1) };
  const whole = { name: "squeezenet", weights };
  const pruned = await pruneChannels(whole, 2944 - 16, [batch]);

  expect(countChannels(architectureOf(pruned))).toBe(2944 - 16);
  const logitsOf = async (model) => {
    const session = await openSession(exportModel(model));
    const multiscale = { data: image.slice(0, 3 * 224 ** 2), dims: [1, 3, 224, 224] };
    return [...(await session.run({ multiscale })).classes.data];
  };
  expect(await logitsOf(pruned)).toEqual((await logitsOf(whole)).map((logit) => expect.closeTo(logit, 3)));
});

test("our network is pruned through its sums, put on bytes, and compared with others", async () => {
  const out = join(folder, "small.onnx");
  const { rounds, kept, card, curves } = await pruneModel({
    model: "bedtwin",
    out,
    percent: 10,
    steps: 3,
    int8: true,
  });
  const [before, after] = rounds;
  expect(rounds.map(({ percent }) => percent)).toEqual([0, 10]);
  expect(after.parameters).toBeLessThan(0.9 * before.parameters);
  expect(after.heldOut.metalIou).toBeGreaterThan(0.6 * before.heldOut.metalIou);
  expect(kept.bytes).toBeLessThan(0.4 * after.bytes);
  expect(kept.heldOut.metalIou).toBeCloseTo(after.heldOut.metalIou, 1);
  expect(await readFile(card, "utf8")).toContain("| 10%, int8 |");
  expect(await readFile(curves, "utf8")).toContain("IoU of metal");
  await expect(pruneModel({ model: out, out: join(folder, "again.onnx") })).rejects.toThrow(/without --int8/);

  const { models } = await compareModels({ models: ["Bedtwin", out, "otsu"], synthetic: 4 });
  const [ours, small, otsu] = models;
  expect([ours.model, small.bytes, otsu.bytes, otsu.patches]).toEqual(["bedtwin", kept.bytes, null, null]);
  expect(ours.metal[0].frameIou).toBeGreaterThan(otsu.metal[0].frameIou);
  expect(ratesOf(ours.patches).accuracy).toBeGreaterThan(0.7);
  expect(comparisonTables(models).map(({ rows }) => rows.length)).toEqual([3, 2, 3]);
});

test("a share that a network cannot lose is refused, and not claimed", async () => {
  const options = { model: "bedtwin", out: join(folder, "bare.onnx") };
  await expect(pruneModel({ ...options, percent: 80 })).rejects.toThrow(/at most 75% .* Lower --percent/);
  await expect(pruneModel({ ...options, curvesTo: 76 })).rejects.toThrow(/Lower --curves-to/);
});

test("rates are read off a confusion matrix", () => {
  const confusion = {
    labels: ["a", "b"],
    counts: [
      [85, 5],
      [2, 8],
    ],
  };
  expect(ratesOf(confusion, ["b"])).toEqual({
    accuracy: 0.93,
    precision: 8 / 13,
    recall: 0.8,
    f1: 16 / 23,
    iou: 8 / 15,
  });
  expect(ratesOf(confusion).recall).toBeCloseTo((85 / 90 + 0.8) / 2);
});
