import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { openSegmenter, readModelFile, SHIPPED_MODEL } from "@bedtwin/monitor";
import { BedtwinError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BATCH, Batches } from "./batches.ts";
import { type Checkpoint, loadCheckpoint, saveCheckpoint } from "./checkpoint.ts";
import { evaluate, type ModelScores } from "./evaluate.ts";
import { type BuildScore, type OwnBuildOptions, readOwnBuilds, scoreBuilds } from "./own-builds.ts";
import type { Loss } from "./graph/loss.ts";
import { modelCard } from "./model-card.ts";
import { prepareFile, writeWhole } from "./model-file.ts";
import { exportModel, firstWeights, importWeights } from "./network.ts";
import { trainingFrames } from "./samples/training-frames.ts";
import { Trainer } from "./trainer.ts";

/** From scratch, these remake the shipped model. */
const SCRATCH = { steps: 60_000, rate: 0.003 };
const FINE_TUNING = { steps: 1500, rate: 0.0006 };

/** Training seeds start at 0, so no run sees these scenes. */
const HELD_OUT_SEED = -1;

const CHECKPOINT_EVERY_MS = 30_000;

export interface TrainOptions extends OwnBuildOptions {
  /** The ONNX file to write. Its card and, until the run ends, its checkpoint lie beside it. */
  out: string;
  /** Replace that file and its card if they exist. */
  force?: boolean;
  steps?: number;
  seed?: number;
  loss?: Loss;
  /** The name or file of a model to go on from. With `builds`, the shipped model by default. */
  from?: string;
  /** Aborting it saves a checkpoint and throws. The same options then resume the run. */
  signal?: AbortSignal;
  /** The loss is a running mean. */
  onStep?(progress: { step: number; steps: number; loss: number }): void;
  onNote?(note: string): void;
}

export interface TrainedModel {
  file: string;
  card: string;
  bytes: number;
  parameters: number;
  steps: number;
  seed: number;
  loss: Loss;
  from: string | null;
  minutes: number;
  /** The user's builds that it learnt from. */
  trainedOn: string[];
  /** On the user's builds that it did not learn from. */
  testedOn: BuildScore[];
  /** On synthetic scenes that no training run sees. */
  heldOut: ModelScores;
}

/** Trains or fine-tunes the monitor's network. On one machine, the same options give the same model. */
export async function trainModel(options: TrainOptions): Promise<TrainedModel> {
  const { out, force = false, seed = 1, loss = "class-weighted" } = options;
  const from = options.from ?? (options.builds?.length ? SHIPPED_MODEL : null);
  const { steps: usualSteps, rate } = from === null ? SCRATCH : FINE_TUNING;
  const { steps = usualSteps } = options;
  const stem = out.replace(/\.onnx$/i, "");
  const [card, checkpoint] = [`${stem}.card.md`, `${stem}.checkpoint`];
  for (const path of [out, card]) await prepareFile(path, force);

  const start = from === null ? undefined : await readModelFile(from);
  const weights = start ? importWeights(start, from!) : firstWeights(new Random(seed, "weights"));
  const own = await readOwnBuilds(options, options.onNote);
  const tiles = own.training.flatMap((build) => build.tiles);
  const data = [...Object.values(weights), ...tiles.flatMap(({ bed, metal }) => [bed.data, metal])];
  const digest = data.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
  const settings = { steps, seed, loss, "first weights and frames": digest.slice(0, 8) };

  const resumed = await loadCheckpoint(checkpoint, settings);
  if (resumed) options.onNote?.(`Resuming after step ${resumed.trainer.steps}, from ${checkpoint}.`);
  const trainer = await Trainer.open(weights, BATCH, loss, resumed?.trainer);
  const run = { steps, rate, checkpoint, settings, resumed };
  const minutes = await learn(trainer, new Batches(seed, loss, tiles), run, options).finally(() =>
    trainer.close(),
  );

  const model = exportModel(trainer.weights, `Made by bedtwin train in ${steps} steps with seed ${seed}.`);
  const segmenter = await openSegmenter(out, model);
  const result: TrainedModel = {
    file: out,
    card,
    bytes: model.length,
    parameters: Object.values(weights).reduce((sum, { length }) => sum + length, 0),
    steps,
    seed,
    loss,
    from,
    minutes,
    trainedOn: own.training.map(({ folder }) => folder),
    testedOn: await scoreBuilds(own.testing, segmenter, start && (await openSegmenter(from!, start))),
    // A short run is a trial, whose scores should not take longer than its training.
    heldOut: await evaluate(segmenter, trainingFrames(HELD_OUT_SEED), Math.min(2000, 20 + steps)),
  };
  // Files may have appeared meanwhile. If so, the checkpoint still holds the finished run.
  for (const path of [out, card]) await prepareFile(path, force);
  await writeWhole(out, model);
  await writeWhole(card, modelCard(result));
  await rm(checkpoint);
  return result;
}

interface Run {
  steps: number;
  rate: number;
  checkpoint: string;
  settings: Checkpoint["settings"];
  resumed?: Checkpoint;
}

/** Takes the remaining steps, and returns the minutes that all of them took. */
async function learn(
  trainer: Trainer,
  batches: Batches,
  { steps, rate, checkpoint, settings, resumed }: Run,
  { signal, onStep }: TrainOptions,
): Promise<number> {
  let { loss, minutes } = resumed ?? { loss: 0, minutes: 0 };
  let savedAtMs = performance.now();
  const save = (): Promise<void> => {
    minutes += (performance.now() - savedAtMs) / 60_000;
    savedAtMs = performance.now();
    return saveCheckpoint(checkpoint, { settings, trainer: trainer.state, loss, minutes });
  };
  for (let step = trainer.state.steps + 1; step <= steps; step++) {
    if (signal?.aborted) {
      await save();
      const next = "Run the same command again to resume";
      throw new BedtwinError("interrupted", `Training stopped after step ${step - 1} of ${steps}. ${next}.`);
    }
    if (performance.now() - savedAtMs > CHECKPOINT_EVERY_MS) await save();
    const losses = await trainer.step(batches.at(step), rate * schedule(step, steps));
    const latest = [...losses.metal, ...losses.defects].reduce((sum, each) => sum + each);
    if (!Number.isFinite(latest)) {
      await rm(checkpoint, { force: true });
      throw new BedtwinError("diverged", `Training diverged at step ${step}. Try another seed.`);
    }
    loss += (latest - loss) / Math.min(step, 500);
    onStep?.({ step, steps, loss });
  }
  await save();
  return minutes;
}

/** A short rise, a plateau, and a straight fall to nothing over most of the run. */
function schedule(step: number, steps: number): number {
  return Math.min(1, step / Math.min(100, steps / 10), (steps + 1 - step) / (0.8 * steps));
}
