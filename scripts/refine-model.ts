// Trains a model further on what it is weakest at, and distils its own answers on ordinary single frames.
// Plain training on the twin would cost some of its skill on real frames.
// Usage: npx tsx scripts/refine-model.ts MODEL.onnx OUT.onnx [--steps 3500] [--rate 0.0007] [--seed 1] [--metal-only]
import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { MODEL_PORTS, openSession } from "@bedtwin/monitor";
import { PHASES } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BatchWriter, METAL_HEAD } from "../packages/training/src/train/crop.ts";
import { exampleOf, windowIn } from "../packages/training/src/train/crop-batches.ts";
import { schedule } from "../packages/training/src/train/learn.ts";
import { CELL_PX } from "../packages/training/src/train/networks/architecture.ts";
import { BLOCK_PX } from "../packages/training/src/train/networks/bedtwin.ts";
import { BuildCache } from "../packages/training/src/train/samples/build-cache.ts";
import { Trainer } from "../packages/training/src/train/trainer.ts";
import { architectureOf, exportModel, importModel } from "../packages/training/src/train/weights.ts";
import { hardExamples, ordinaryExample } from "./refine/examples.ts";

const BATCH = { crops: 10, sidePx: 192 };

/** How much more the crops count that have the original's answers as their labels. */
const DISTILLED_WEIGHT = 3;

/** The scores of defects do not depend on these layers. */
const METAL_LAYERS = /^(up4|out4|gate|detail|metal)\./;

/** The file gets a running mean of the weights over about so many steps. */
const MEAN_STEPS = 500;

/** The cache of builds turns over as in a run of so many steps, and starts with the builds of its first so many. */
const CACHE = { steps: 25_000, ahead: 800 };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    steps: { type: "string", default: "3500" },
    rate: { type: "string", default: "0.0007" },
    seed: { type: "string", default: "1" },
    "metal-only": { type: "boolean" },
  },
});
const [file, out] = positionals;
if (!out)
  throw new Error(
    "Usage: refine-model.ts MODEL.onnx OUT.onnx [--steps N] [--rate R] [--seed N] [--metal-only]",
  );
const [steps, rate, seed] = [values.steps, values.rate, values.seed].map(Number);

const model = importModel(await readFile(file), file);
const original = await openSession(exportModel(model));
const mean = structuredClone(model.weights);
const trainer = await Trainer.open(
  { ...architectureOf(model), batch: BATCH },
  model.weights,
  "class-weighted",
);
const writer = new BatchWriter(BATCH, BLOCK_PX, "class-weighted");
const builds = new BuildCache(seed, CACHE.steps, (frames) => frames.map(exampleOf));
const random = new Random(seed, "refine");

/** A model gives its maps plane by plane, and a batch holds them cell by cell. */
async function distil(crop: number): Promise<void> {
  const { image, before, metalTargets, metalWeights, defectsTargets, defectsWeights } = writer.batch;
  const ofCrop = (all: Float32Array): Float32Array =>
    all.subarray((crop * all.length) / BATCH.crops, ((crop + 1) * all.length) / BATCH.crops);
  const dims = [1, 1, BATCH.sidePx, BATCH.sidePx];
  const answers = await original.run({
    [MODEL_PORTS.image]: { data: ofCrop(image).slice(), dims },
    [MODEL_PORTS.before]: { data: ofCrop(before).slice(), dims },
  });
  const { metal, recoat, exposure, notBed, supports } = MODEL_PORTS;
  const label = (targets: Float32Array, scores: ArrayLike<number>, cells: number): void => {
    const planes = scores.length / cells;
    for (let at = 0; at < targets.length; at++)
      targets[at] = scores[(at % planes) * cells + Math.floor(at / planes)];
  };
  const [blocks, cells] = [BLOCK_PX, CELL_PX].map((px) => (BATCH.sidePx / px) ** 2);
  label(
    ofCrop(metalTargets),
    answers[metal].data.map((logit) => 1 / (1 + Math.exp(-logit))),
    blocks,
  );
  label(
    ofCrop(defectsTargets),
    [recoat, exposure, notBed, supports].flatMap((port) => [...answers[port].data]),
    cells,
  );
  ofCrop(metalWeights).fill((DISTILLED_WEIGHT * METAL_HEAD) / image.length);
  ofCrop(defectsWeights).fill(DISTILLED_WEIGHT / (BATCH.crops * cells));
}

for (let step = 1; step <= steps; step++) {
  builds.moveTo(CACHE.ahead + step);
  const examples = hardExamples({ builds, random }, step);
  const firstDistilled = examples.length;
  while (examples.length < BATCH.crops)
    examples.push(ordinaryExample({ builds, random }, PHASES[examples.length % PHASES.length]));
  for (const [crop, example] of examples.entries()) {
    writer.write(crop, example, windowIn(example, BATCH.sidePx, random), random);
    if (crop >= firstDistilled) await distil(crop);
  }
  const loss = await trainer.step(writer.batch, rate * schedule(step, steps));
  for (const [name, weights] of Object.entries(trainer.weights)) {
    if (values["metal-only"] && !METAL_LAYERS.test(name)) weights.set(mean[name]);
    for (let at = 0; at < weights.length; at++) mean[name][at] += (weights[at] - mean[name][at]) / MEAN_STEPS;
  }
  if (step % MEAN_STEPS > 0 && step < steps) continue;
  console.log(`Step ${step} of ${steps}: loss ${loss.toFixed(3)}`);
  await writeFile(out, exportModel({ ...model, weights: mean }));
}
