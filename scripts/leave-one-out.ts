// Prints a table of docs/results.md: whether `anomaly` finds a kind of defect that the network was never shown.
// Usage: npx tsx scripts/leave-one-out.ts [KIND] [STEPS]
import { loadSegmenter, openSegmenter, type Segmenter } from "@bedtwin/monitor";
import {
  cellsToPixels,
  DEFAULT_DOSE,
  type GreyImage,
  intersectSpans,
  NAMED_DEFECTS,
  type Spans,
  uniteSpans,
} from "@bedtwin/scene";
import { Random, randomMachine, randomPlan, Simulation } from "@bedtwin/synth-data";
import { z } from "zod";
import { likelyCells, scoresOf } from "../packages/monitor/src/segment/segmenter.ts";
import { FAULTS_SHOWING } from "../packages/synth-data/src/variety/random-faults.ts";
import { CropBatches } from "../packages/training/src/train/crop-batches.ts";
import { HELD_OUT_SEED } from "../packages/training/src/train/held-out.ts";
import { learn } from "../packages/training/src/train/learn.ts";
import { bedtwin } from "../packages/training/src/train/networks/bedtwin.ts";
import { Trainer } from "../packages/training/src/train/trainer.ts";
import { exportModel, firstWeights } from "../packages/training/src/train/weights.ts";
import { table } from "./reference/markdown.ts";
import { outOf } from "./scores/score.ts";

const [SEED, LOSS, TEST_BUILDS] = [1, "class-weighted", 300] as const;

/** A model's threshold is set so that this share of the sound frames reach it. */
const FALSE_SHARE = 0.05;

const kind = z.enum(NAMED_DEFECTS).parse(process.argv[2] ?? "hopping");
const steps = Number(process.argv[3] ?? 15_000);

const trainer = await Trainer.open(bedtwin, firstWeights(bedtwin, new Random(SEED, "weights")), LOSS);
await learn(trainer, new CropBatches(bedtwin, SEED, LOSS, [], kind), { steps, rate: bedtwin.rate }, {});
await trainer.close();
const untaught = await openSegmenter(kind, exportModel({ name: "bedtwin", weights: trainer.weights }));

/** The second recoat of a random machine, with this kind as the twin's datasets draw it, or with no fault. */
function frameOf(build: number, isFaulty: boolean): { before: GreyImage; bed: GreyImage; defect: Spans } {
  const random = new Random(HELD_OUT_SEED, "left-out", build);
  const machine = randomMachine(random, { gridPx: 256, view: "overhead", plain: false });
  const plan = randomPlan(random, machine, 2);
  const faults = isFaulty ? FAULTS_SHOWING[kind](random, plan, 2) : [];
  const scenario = { name: kind, seed: 2 ** 32 + build, machine, layerUm: plan.layerUm, dose: DEFAULT_DOSE };
  const simulation = new Simulation({ ...scenario, faults, parts: [], actions: [] }, plan);
  simulation.recoat();
  simulation.expose();
  const before = simulation.photograph()[0].image;
  simulation.recoat();
  const bed = simulation.photograph()[0].image;
  const visible = simulation.frameLabels("raw").defects.filter((each) => each.kind === kind && each.visible);
  return { before, bed, defect: uniteSpans(visible.map(({ spans }) => spans)) };
}

const [sound, drawn] = [false, true].map((isFaulty) =>
  Array.from({ length: TEST_BUILDS }, (_, build) => frameOf(build, isFaulty)),
);
const faulty = drawn.filter(({ defect }) => defect.length > 0);

/** In how many of the faulty frames an anomaly lies on the defect. */
async function found(model: Segmenter, hasBefore: boolean): Promise<string> {
  const segment = ({ bed, before }: (typeof sound)[number]): ReturnType<Segmenter["segment"]> =>
    model.segment(bed, "recoat", hasBefore ? before : undefined);
  const highest: number[] = [];
  for (const frame of sound) highest.push(Math.max(...scoresOf("anomaly", await segment(frame))));
  const threshold = highest.sort((a, b) => b - a)[Math.floor(FALSE_SHARE * highest.length)];
  let count = 0;
  for (const frame of faulty) {
    const seen = await segment(frame);
    const cells = likelyCells(scoresOf("anomaly", seen), seen.cells.columns, threshold);
    const marked = cellsToPixels(cells, seen.cells.cellPx, { ...frame.bed, mmPerPx: 1 });
    count += +(intersectSpans(marked, frame.defect).length > 0);
  }
  return outOf(count, faulty.length);
}

const rows = [];
for (const [title, model] of [
  [`${steps.toLocaleString("en")} steps from random weights, with no ${kind}`, untaught],
  ["The shipped one", await loadSegmenter()],
] as const)
  rows.push([title, await found(model, false), await found(model, true)]);
console.log(table(["Model", "Found in a single frame", "With the frame before"], rows));
