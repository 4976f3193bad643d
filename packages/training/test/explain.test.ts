import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSegmenter, openSession, SURROUNDINGS_PX, writePatch } from "@bedtwin/monitor";
import { aroundPatch, encodeGrey, SURFACE_DEFECTS, transposeImage } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import seedrandom from "seedrandom";
import { expect, onTestFinished, test } from "vitest";
import { explainFrame, featureSheets, gradCam, loadNetwork } from "../src/explain/index.ts";
import { passesFor } from "../src/explain/network-passes.ts";
import { Graph } from "../src/train/graph/graph.ts";
import { NETWORKS } from "../src/train/networks/networks.ts";
import { exportModel, firstWeights } from "../src/train/weights.ts";

const SIDE = 160;
const grain = seedrandom("grain");
/** Powder with a dark lump round column 110 and row 40. */
const bed = {
  width: SIDE,
  height: SIDE,
  data: new Uint8Array(SIDE * SIDE).map(
    (_, at) => (Math.hypot((at % SIDE) - 110, at / SIDE - 40) < 7 ? 45 : 126) + 8 * (grain() - 0.5),
  ),
};
const question = { bed, phase: "recoat", recoatDirection: "x", target: "debris" };
const ours = await loadNetwork("bedtwin");

async function lookAt(model, asked, name) {
  for await (const look of passesFor(model, asked, () => [name])) return look;
}

/** The slope of a score that the exported model gives, as one bias is nudged. */
async function slope(model, bias, channel, scoreOf) {
  const scores = [];
  for (const step of [0.01, -0.01]) {
    const nudged = model.weights[bias].map((value, at) => value + (at === channel ? step : 0));
    scores.push(await scoreOf(exportModel({ ...model, weights: { ...model.weights, [bias]: nudged } })));
  }
  return (scores[0] - scores[1]) / 0.02;
}

/** Of the channel in which that sum is largest. */
function steepest({ channels, gradients, values }, counts) {
  const sums = new Float64Array(channels);
  gradients.forEach((gradient, at) => (sums[at % channels] += counts(values[at]) ? gradient : 0));
  const channel = sums.reduce((best, sum, at) => (Math.abs(sum) > Math.abs(sums[best]) ? at : best), 0);
  return { channel, sum: sums[channel] };
}

async function debrisLogits(onnx) {
  const { defects } = await (await openSegmenter("ours", onnx)).segment(bed, "recoat");
  const cells = (SIDE / 8) ** 2;
  const first = SURFACE_DEFECTS.indexOf("debris") * cells;
  return Array.from(defects.subarray(first, first + cells), (chance) => Math.log(chance / (1 - chance)));
}

test("the gradient at a deep feature map is the slope of the monitor's own score", async () => {
  const where = Uint16Array.of(40, 124, 125, 1);
  const { maps } = await lookAt(ours, { ...question, where }, "in16b");
  const { channel, sum } = steepest(maps[0], (value) => value > 0);
  const measured = await slope(
    ours,
    "in16b.bias",
    channel,
    async (onnx) => (await debrisLogits(onnx))[5 * 20 + 15],
  );
  expect(measured / sum).toBeCloseTo(1, 1);
});

test("a classifier's gradient at its first feature map is the slope of that class's logit", async () => {
  const model = { name: "squeezenet", weights: firstWeights(NETWORKS.squeezenet, new Random("explain")) };
  const { maps, corner } = await lookAt(
    model,
    { ...question, where: Uint16Array.of(40, 110, 111, 1) },
    "conv1",
  );
  expect(corner).toEqual([100, 0]);
  const data = new Float32Array(3 * 224 ** 2);
  writePatch(aroundPatch(bed, corner, SURROUNDINGS_PX), "multiscale", data);
  const { channel, sum } = steepest(maps[0], () => true);
  const measured = await slope(model, "conv1.bias", channel, async (onnx) => {
    const { classes } = await (await openSession(onnx)).run({ multiscale: { data, dims: [1, 3, 224, 224] } });
    return classes.data[0];
  });
  expect(measured / sum).toBeCloseTo(1, 1);
});

test("just before a linear head, the heat is the logit less its bias, for a recoater along either axis", async () => {
  const { heat, featureMap, score, focus } = await gradCam(ours, question);
  const bias = ours.weights["defects.bias"][SURFACE_DEFECTS.indexOf("debris")];
  const cells = (await debrisLogits(exportModel(ours))).map((logit) =>
    Math.max(0, Math.min(16, logit) - bias),
  );
  // This pixel lies 7/16 of the way from each cell's middle to the next one's, both ways.
  const shares = [
    [0, 81],
    [1, 63],
    [20, 63],
    [21, 49],
  ];
  const between = (cell) => shares.reduce((sum, [step, share]) => sum + share * cells[cell + step], 0);
  const heatBetween = (cell) => heat.data[(8 * Math.floor(cell / 20) + 7) * SIDE + 8 * (cell % 20) + 7];
  const lump = 4 * 20 + 13;
  for (const cell of [lump - 20, lump + 1, lump + 19, 300])
    expect(heatBetween(cell) / heatBetween(lump)).toBeCloseTo(between(cell) / between(lump), 1);
  expect(heatBetween(lump)).toBeGreaterThan(200);
  expect([featureMap, score > 0.9]).toEqual(["out8", true]);

  const turned = await gradCam(ours, { ...question, bed: transposeImage(bed), recoatDirection: "-y" });
  expect([turned.heat, turned.focus]).toEqual([transposeImage(heat), focus.toReversed()]);
});

test("a sheet marks a channel that is shut as inactive, and one that nothing reads as slight", async () => {
  const { "out8.bias": biases, "defects.weight": reads } = ours.weights;
  const weights = {
    ...ours.weights,
    "out8.bias": Float32Array.of(-1e4, 10, 10, ...biases.subarray(3)),
    "defects.weight": reads.map((weight, at) => [weight, 0, 1][Math.floor(at / 12)] ?? weight),
  };
  const [{ channels }] = await featureSheets({ ...ours, weights }, question, [85, 15], "out8");
  expect(channels.slice(0, 3).map(({ state }) => state)).toEqual(["inactive", "slight", "active"]);
});

test("a frame gets a picture of what is found, and a model with no gradients is refused", async () => {
  const out = mkdtempSync(join(tmpdir(), "bedtwin-explain-"));
  onTestFinished(() => rmSync(out, { recursive: true }));
  const [frame, foreign] = ["a&b-recoat.png", "foreign.onnx"].map((name) => join(out, name));
  writeFileSync(frame, await encodeGrey(bed, "png"));
  writeFileSync(foreign, new Graph().encode("resnet"));
  const { phase, heatMaps, sheets } = await explainFrame(frame, { out, bedMm: 53, recoatAxis: "x" });
  expect([phase, heatMaps]).toMatchObject(["recoat", [{ kind: "debris", found: true }]]);
  expect(sheets.map(({ featureMap, channels }) => [featureMap, channels])).toEqual([
    ["entry", 32],
    ["in16b", 80],
  ]);
  expect(readdirSync(out)).toHaveLength(5);

  await expect(explainFrame(frame, { out, model: foreign })).rejects.toThrow(/none of bedtwin's networks/);
  await expect(explainFrame(frame, { out, model: "otsu" })).rejects.toThrow(/is a threshold/);
  await expect(gradCam(ours, question, "out4")).rejects.toThrow(/Choose from entry, .* out8\.$/);
});
