// Trains a model further on what it is weakest at, while on other single frames it is held to its own answers.
// Plain training on the twin would cost some of its skill on real frames.
// Usage: npx tsx scripts/refine-model.ts MODEL.onnx OUT.onnx [--steps 3500] [--rate 0.0007] [--seed 1] [--metal-only]
import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { fitLighting, MODEL_PORTS, openSession } from "@bedtwin/monitor";
import {
  clamp,
  countPixels,
  paintSpans,
  type Phase,
  PHASES,
  type Spans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BatchWriter, type Example } from "../packages/training/src/train/crop.ts";
import { exampleOf, windowIn } from "../packages/training/src/train/crop-batches.ts";
import { schedule } from "../packages/training/src/train/learn.ts";
import { BLOCK_PX } from "../packages/training/src/train/networks/bedtwin.ts";
import { BuildCache } from "../packages/training/src/train/samples/build-cache.ts";
import { addClods } from "../packages/training/src/train/samples/clods.ts";
import { applyGains, type Gains } from "../packages/training/src/train/samples/gains.ts";
import { smoothNoise } from "../packages/training/src/train/samples/smooth-noise.ts";
import { Trainer } from "../packages/training/src/train/trainer.ts";
import { architectureOf, exportModel, importModel } from "../packages/training/src/train/weights.ts";

const BATCH = { crops: 10, sidePx: 192 };

/** The last crops of each batch have the model's own answers as their labels, and count this much more. */
const HELD = { crops: 4, weight: 3 };

/** A pit or parts that are drawn anew cover at least this much. */
const LEAST_AREA_PX = 4000;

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

function draw(isWanted: (example: Example) => unknown): Example {
  for (;;) {
    const example = builds.draw(random);
    if (isWanted(example)) return example;
  }
}

/** A frame's parts, with the brightness that `gainAt` gives them, on an even ground. */
function onEvenGround(gainAt: Gains, mostNoise: number): Example {
  const { bed, metal, phase } = draw((each) => countPixels(each.metal) > LEAST_AREA_PX);
  const ground = random.between(60, 170);
  const noise = random.chance(0.25) ? 0 : Math.min(ground / 8, random.between(1, mostNoise));
  const isMetal = paintSpans(metal, new Uint8Array(bed.data.length), bed.width, 1);
  const greys = Uint8ClampedArray.from(isMetal, (is, at) => {
    return ground * (is ? gainAt(at % bed.width, Math.floor(at / bed.width)) : 1) + noise * random.normal();
  });
  const lighting = fitLighting({ ...bed, data: new Uint8Array(greys.length).fill(ground) });
  return { bed: { ...bed, data: new Uint8Array(greys.buffer) }, metal, phase, defects: [], lighting };
}

/** In one tone, an outline can be exact. */
function withFlatParts(): Example {
  const tone = random.chance(0.8) ? random.between(1.4, 2.6) : random.between(0.35, 0.68);
  return onEvenGround(() => tone, 12);
}

/** Metal that differs from the powder only by a coarse sparkle looks most like clods. */
function withFaintParts(): Example {
  const [tone, depth] = [random.between(0.9, 1.35), random.logBetween(0.1, 0.4)];
  const [sparkle, mottle] = [random.between(2, 5), random.between(5, 12)].map((px) =>
    smoothNoise(random, px),
  );
  return onEvenGround((x, y) => tone + depth * (sparkle(x, y) + 0.4 * mottle(x, y)), 3);
}

function starvedIn({ defects }: Example): Spans {
  return uniteSpans(defects.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans));
}

/** Few builds have clods, so they are drawn anew into any large short feed. After exposure they look most like metal. */
function withClods(): Example {
  const example = draw((each) => each.phase === "exposure" && countPixels(starvedIn(each)) > LEAST_AREA_PX);
  const bed = { ...example.bed, data: example.bed.data.slice() };
  const spans = subtractSpans(starvedIn(example), example.metal);
  addClods(bed, spans, random);
  return {
    ...example,
    bed,
    before: undefined,
    defects: [...example.defects, { kind: "short-feed", spans, visible: true }],
  };
}

/** Beside the frame before, a dense field of fresh spatter has changed as much as dark metal has. */
function withFreshSpatter(): Example {
  const example = draw(({ phase, before }) => phase === "exposure" && before);
  const bed = { ...example.bed, data: example.bed.data.slice() };
  const [spread, grain] = [random.between(120, 400), random.between(0.9, 2.2)].map((px) =>
    smoothNoise(random, px),
  );
  const [darkening, coarseness] = [random.between(0.2, 0.8), random.between(0.15, 0.5)];
  const gainAt: Gains = (x, y) =>
    Math.exp(clamp(0.8 + spread(x, y), 0, 1) * (coarseness * grain(x, y) - darkening));
  applyGains(bed, example.metal, [gainAt]);
  return { ...example, bed, needsBefore: true };
}

function examplesOfStep(step: number): Example[] {
  const paired = (kind: SurfaceDefect): Example =>
    draw(
      (each) =>
        each.before && each.needsBefore && each.defects.some((one) => one.visible && one.kind === kind),
    );
  const single = (phase: Phase): Example => ({
    ...draw((each) => each.phase === phase && !each.needsBefore && !each.hasClods),
    before: undefined,
  });
  return [
    paired(random.pick(SURFACE_DEFECTS)),
    paired(step % 2 ? "debris" : "spatter"),
    { ...draw(({ before }) => before), needsBefore: true },
    withFreshSpatter(),
    withClods(),
    random.pick([withClods, withClods, withFaintParts, withFaintParts, withFlatParts])(),
    ...Array.from({ length: HELD.crops }, (_, at) => single(PHASES[at % PHASES.length])),
  ];
}

/** A model gives its maps plane by plane, and a batch holds them cell by cell. */
async function holdToOwnAnswers(crop: number): Promise<void> {
  const { image, before, metalTargets, metalWeights, defectsTargets, defectsWeights } = writer.batch;
  const ofCrop = (all: Float32Array): Float32Array =>
    all.subarray((crop * all.length) / BATCH.crops, ((crop + 1) * all.length) / BATCH.crops);
  const dims = [1, 1, BATCH.sidePx, BATCH.sidePx];
  const answers = await original.run({
    [MODEL_PORTS.image]: { data: ofCrop(image).slice(), dims },
    [MODEL_PORTS.before]: { data: ofCrop(before).slice(), dims },
  });
  const { metal, recoat, exposure, notBed, supports } = MODEL_PORTS;
  const heads = [
    [answers[metal].data.map((logit) => 1 / (1 + Math.exp(-logit))), metal, metalTargets, metalWeights],
    [
      [recoat, exposure, notBed, supports].flatMap((port) => [...answers[port].data]),
      recoat,
      defectsTargets,
      defectsWeights,
    ],
  ] as const;
  for (const [scores, port, allTargets, weights] of heads) {
    const [targets, cells] = [ofCrop(allTargets), answers[port].dims[2] ** 2];
    const planes = scores.length / cells;
    for (let at = 0; at < targets.length; at++)
      targets[at] = scores[(at % planes) * cells + Math.floor(at / planes)];
    ofCrop(weights).fill(HELD.weight / (BATCH.crops * (port === metal ? BATCH.sidePx ** 2 / 2 : cells)));
  }
}

for (let step = 1; step <= steps; step++) {
  builds.moveTo(CACHE.ahead + step);
  for (const [crop, example] of examplesOfStep(step).entries()) {
    writer.write(crop, example, windowIn(example, BATCH.sidePx, random), random);
    if (crop >= BATCH.crops - HELD.crops) await holdToOwnAnswers(crop);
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
