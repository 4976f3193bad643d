import { isDeepStrictEqual } from "node:util";
import { openSession } from "@bedtwin/monitor";
import { Random } from "@bedtwin/synth-data";
import { expect, test } from "vitest";
import { Graph } from "../src/train/graph/graph.ts";
import { TrainingLayers } from "../src/train/graph/training-layers.ts";
import { DEFECT_CHANNELS } from "../src/train/networks/architecture.ts";
import { NETWORKS } from "../src/train/networks/networks.ts";
import { addGradients, Trainer } from "../src/train/trainer.ts";
import { exportModel, firstWeights, importModel } from "../src/train/weights.ts";

const shape = { crops: 2, sidePx: 32 };
const pixels = shape.crops * shape.sidePx ** 2;
const cells = (pixels / 64) * DEFECT_CHANNELS;

function randomBatch(random) {
  const fill = (length, draw) => new Float32Array(length).map(draw);
  return {
    image: fill(pixels, () => 0.3 * random.normal()),
    metalTargets: fill(pixels, () => +random.chance(0.8)),
    metalWeights: fill(pixels, () => random.next() / pixels),
    defectsTargets: fill(cells, () => +random.chance(0.8)),
    defectsWeights: fill(cells, () => random.next() / cells),
  };
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

test.each([
  ["bedtwin", "class-weighted"],
  ["bedtwin", "focal"],
  ["xception-unet", "unweighted"],
])("every gradient of %s with %s loss agrees with finite differences", async (which, loss) => {
  const random = new Random(1, "gradients");
  const graph = new Graph();
  const { losses, parameters } = addGradients(graph, { ...NETWORKS[which], batch: shape }, loss);
  graph.output("loss", losses, [shape.crops]);
  for (const { name, gradient, shape: dims } of parameters) graph.output(`d.${name}`, gradient, dims);
  const session = await openSession(graph.encode());
  const weights = firstWeights(NETWORKS[which], random);
  const feeds = Object.fromEntries([
    ...Object.entries(randomBatch(random))
      .filter(([name]) => session.inputs.includes(name))
      .map(([name, data]) => [name, { data, dims: [data.length] }]),
    ...parameters.map(({ name, shape: dims }) => [name, { data: weights[name], dims }]),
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

test.each(Object.keys(NETWORKS))("the exported %s computes what was trained", async (which) => {
  const { network } = NETWORKS[which];
  const random = new Random(2, "export");
  const weights = firstWeights(NETWORKS[which], random);
  for (const values of Object.values(weights))
    values.forEach((value, at) => (values[at] = value + 0.01 * random.normal()));
  const side = shape.sidePx;
  const data = randomBatch(random).image.slice(0, side * side);

  const graph = new Graph();
  const heads = network(new TrainingLayers(graph, 1), {
    value: graph.input("image", [side * side]),
    side,
    channels: 1,
  });
  graph.output("metal", heads.metal.value, ["blocks", heads.metal.channels]);
  if (heads.defects)
    graph.output("defects", graph.op("Sigmoid", [heads.defects.value]), ["cells", DEFECT_CHANNELS]);
  const feeds = Object.entries(weights).map(([name, values]) => {
    const outputs = weights[name.replace(".weight", ".bias")].length;
    return [
      name,
      { data: values, dims: name.endsWith(".bias") ? [outputs] : [values.length / outputs, outputs] },
    ];
  });
  const training = await openSession(graph.encode());
  const trained = await training.run({ image: { data, dims: [side * side] }, ...Object.fromEntries(feeds) });
  const model = exportModel(network, weights, "");
  expect(isDeepStrictEqual(importModel(model, "exported"), { name: which, weights })).toBe(true);
  const inference = await openSession(model);
  const exported = await inference.run({ image: { data, dims: [1, 1, side, side] } });

  const worst = ({ data: byCell, dims: [count, channels] }, byPlane) =>
    Math.max(
      ...byPlane.map((value, at) =>
        Math.abs(value - byCell[(at % count) * channels + Math.floor(at / count)]),
      ),
    );
  expect(worst(trained.metal, exported.metal.data)).toBeLessThan(1e-4);
  if (!heads.defects) return;
  expect(
    worst(trained.defects, [...exported.recoat_defects.data, ...exported.exposure_defects.data]),
  ).toBeLessThan(1e-4);
});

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
