import { openSession } from "@bedtwin/monitor";
import { Random } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { Graph } from "../src/train/graph/graph.ts";
import { feedsOf } from "../src/train/graph/training-layers.ts";
import { DEFECT_CHANNELS, imageChannels } from "../src/train/networks/architecture.ts";
import { NETWORKS } from "../src/train/networks/networks.ts";
import { addGradients, addNetwork, Trainer } from "../src/train/trainer.ts";
import { exportModel, firstWeights, importModel } from "../src/train/weights.ts";

const shape = { crops: 2, sidePx: 32 };
const pixels = shape.crops * shape.sidePx ** 2;
const cells = (pixels / 64) * DEFECT_CHANNELS;

function randomBatch(random) {
  const fill = (length, draw) => new Float32Array(length).map(draw);
  return {
    image: fill(pixels, () => 0.3 * random.normal()),
    before: fill(pixels, () => 0.3 * random.normal()),
    metalTargets: fill(pixels, () => +random.chance(0.8)),
    metalWeights: fill(pixels, () => random.next() / pixels),
    defectsTargets: fill(cells, () => +random.chance(0.8)),
    defectsWeights: fill(cells, () => random.next() / cells),
  };
}

function randomPatches(random) {
  return {
    image: new Float32Array(3 * pixels).map(() => 0.5 + 0.1 * random.normal()),
    classesTargets: Float32Array.of(0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0),
    classesWeights: new Float32Array(12).fill(0.5),
  };
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

test.each([
  ["bedtwin", "class-weighted"],
  ["bedtwin", "focal"],
  ["xception-unet", "unweighted"],
  ["squeezenet", "unweighted"],
])("every gradient of %s with %s loss agrees with finite differences", async (which, loss) => {
  const random = new Random(1, "gradients");
  const graph = new Graph();
  const { losses, parameters } = addGradients(graph, { ...NETWORKS[which], batch: shape }, loss);
  graph.output("loss", losses, [shape.crops]);
  for (const { name, gradient, shape: dims } of parameters) graph.output(`d.${name}`, gradient, dims);
  const session = await openSession(graph.encode());
  const weights = firstWeights(NETWORKS[which], random);
  const feeds = Object.fromEntries([
    ...Object.entries((NETWORKS[which].patches ? randomPatches : randomBatch)(random))
      .filter(([name]) => session.inputs.includes(name))
      .map(([name, data]) => [name, { data, dims: [data.length] }]),
    ...Object.entries(feedsOf(weights)),
  ]);
  const outputs = await session.run(feeds);

  expect(parameters.map(({ name }) => name).toSorted()).toEqual(Object.keys(weights).toSorted());
  for (const { name, shape: dims } of parameters) {
    // Random lengths with the gradient's signs: the slope stands clear of rounding, and a misplaced entry shows.
    const gradient = outputs[`d.${name}`].data;
    const direction = gradient.map((value) => Math.sign(value) * random.next());
    const slope = sum(gradient.map((value, at) => value * direction[at]));
    const step = 1e-4 / slope;
    const lossAt = async (distance) => {
      const data = weights[name].map((value, at) => value + distance * direction[at]);
      return sum((await session.run({ ...feeds, [name]: { data, dims } })).loss.data);
    };
    const measured = ((await lossAt(step)) - (await lossAt(-step))) / (2 * step);
    expect(Math.abs(measured / slope - 1), name).toBeLessThan(0.02);
  }
});

test.each(["bedtwin", "xception-unet", "squeezenet"])(
  "the exported %s computes what was trained",
  async (name) => {
    const random = new Random(2, "export");
    const design = { ...NETWORKS[name], batch: { crops: 1, sidePx: NETWORKS[name].patches ? 224 : 32 } };
    const untrained = firstWeights(design, random);
    for (const values of Object.values(untrained))
      values.forEach((value, at) => (values[at] = value + 0.01 * random.normal()));
    const model = exportModel({ name, weights: untrained });
    const { weights, ...imported } = importModel(model, "exported");
    expect(imported).toEqual({ name });
    for (const [key, values] of Object.entries(untrained)) {
      const tolerance = (value) => (design.halved ? Math.abs(value) / 2000 + 1e-7 : 0);
      expect(
        values.every((value, at) => Math.abs(weights[key][at] - value) <= tolerance(value)),
        key,
      ).toBe(true);
    }

    const graph = new Graph();
    for (const [head, { value, channels }] of Object.entries(addNetwork(graph, design).heads))
      graph.output(head, head === "defects" ? graph.op("Sigmoid", [value]) : value, [
        `${head} cells`,
        channels,
      ]);
    const dims = [1, imageChannels(design), design.batch.sidePx, design.batch.sidePx];
    const data = new Float32Array(dims[1] * dims[2] * dims[3]).map(() => 0.5 + 0.05 * random.normal());
    const training = await openSession(graph.encode());
    const before = (shaped) => name === "bedtwin" && { before: { data: data.toReversed(), dims: shaped } };
    const trained = await training.run({
      image: { data, dims: [data.length] },
      ...before([data.length]),
      ...feedsOf(weights),
    });
    const exported = await (
      await openSession(model)
    ).run({ [design.patches ?? "image"]: { data, dims }, ...before(dims) });

    for (const [
      head,
      {
        data: byCell,
        dims: [count, channels],
      },
    ] of Object.entries(trained)) {
      const byPlane = exported[head]?.data ?? [
        ...exported.recoat_defects.data,
        ...exported.exposure_defects.data,
        ...exported.not_bed.data,
        ...exported.supports.data,
      ];
      const errors = byPlane.map((value, at) =>
        Math.abs(value - byCell[(at % count) * channels + Math.floor(at / count)]),
      );
      expect(Math.max(...errors), head).toBeLessThan(1e-4);
    }
  },
);

test("the optimiser learns a batch by heart", async () => {
  const random = new Random(3, "optimiser");
  const batch = randomBatch(random);
  const trainer = await Trainer.open(
    { ...NETWORKS.bedtwin, batch: shape },
    firstWeights(NETWORKS.bedtwin, random),
    "class-weighted",
  );
  const losses = [];
  for (let step = 0; step < 60; step++) losses.push(await trainer.step(batch, 0.005));
  expect(losses.at(-1)).toBeLessThan(losses[0] / 10);
});
