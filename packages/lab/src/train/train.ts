import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { DEFAULT_MODEL, openSegmenter, readModelFile } from "@bedtwin/monitor";
import { BedtwinError, InputError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { Batches } from "./batches.ts";
import { type Checkpoint, loadCheckpoint, saveCheckpoint } from "./checkpoint.ts";
import { evaluate, type ModelScores } from "./evaluate.ts";
import { type BuildScore, type OwnBuildOptions, readOwnBuilds, scoreBuilds } from "./own-builds.ts";
import type { Loss } from "./graph/loss.ts";
import { modelCard } from "./model-card.ts";
import { prepareFile, writeWhole } from "./model-file.ts";
import { type NetworkName, NETWORKS } from "./networks/networks.ts";
import { trainingFrames } from "./samples/training-frames.ts";
import { Trainer } from "./trainer.ts";
import { exportModel, firstWeights, importModel } from "./weights.ts";

const FINE_TUNING = { steps: 1500, rate: 0.0006 };

/** Training seeds start at 0, so no run sees these scenes. */
const HELD_OUT_SEED = -1;

const CHECKPOINT_EVERY_MS = 30_000;

export interface TrainOptions extends OwnBuildOptions {
  /** The ONNX file to write. Its card and, until the run ends, its checkpoint lie beside it. */
  out: string;
  /** Replace that file and its card if they exist. */
  force?: boolean;
  /** By default that of `from`, or else `bedtwin`. */
  network?: NetworkName;
  steps?: number;
  seed?: number;
  loss?: Loss;
  /** The name or file of a model to go on from. With `builds`, a `bedtwin` network goes on from the shipped one. */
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
  network: NetworkName;
  bytes: number;
  parameters: number;
  steps: number;
  seed: number;
  loss: Loss;
  from: string | null;
  /** Summed over the cores. */
  cpuMinutes: number;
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
  const isTuningShipped = options.builds?.length && (options.network ?? DEFAULT_MODEL) === DEFAULT_MODEL;
  const from = options.from ?? (isTuningShipped ? DEFAULT_MODEL : null);
  const stem = out.replace(/\.onnx$/i, "");
  const [card, checkpoint] = [`${stem}.card.md`, `${stem}.checkpoint`];
  for (const path of [out, card]) await prepareFile(path, force);

  const start = from === null ? undefined : await readModelFile(from);
  const imported = start && importModel(start, from!);
  const network = options.network ?? imported?.name ?? DEFAULT_MODEL;
  if (imported && imported.name !== network)
    throw new InputError("other-network", `${from} holds the network ${imported.name}. Leave out --network.`);
  const architecture = NETWORKS[network];
  const { steps: usualSteps, rate } = imported ? FINE_TUNING : architecture;
  const { steps = usualSteps } = options;
  const weights = imported?.weights ?? firstWeights(architecture, new Random(seed, "weights"));
  const own = await readOwnBuilds(options, options.onNote);
  const tiles = own.training.flatMap((build) => build.tiles);
  const data = [...Object.values(weights), ...tiles.flatMap(({ bed, metal }) => [bed.data, metal])];
  const digest = data.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
  const settings = { network, steps, seed, loss, "first weights and frames": digest.slice(0, 8) };

  const resumed = await loadCheckpoint(checkpoint, settings);
  if (resumed) options.onNote?.(`Resuming after step ${resumed.trainer.steps}, from ${checkpoint}.`);
  const trainer = await Trainer.open(architecture, weights, loss, resumed?.trainer);
  const run = { steps, rate, checkpoint, settings, resumed };
  const cpuMinutes = await learn(trainer, new Batches(architecture, seed, loss, tiles), run, options).finally(
    () => trainer.close(),
  );

  const model = exportModel(
    architecture.network,
    trainer.weights,
    `Made by bedtwin train in ${steps} steps with seed ${seed}.`,
  );
  const segmenter = await openSegmenter(out, model);
  const result: TrainedModel = {
    file: out,
    card,
    network,
    bytes: model.length,
    parameters: Object.values(weights).reduce((sum, { length }) => sum + length, 0),
    steps,
    seed,
    loss,
    from,
    cpuMinutes,
    trainedOn: own.training.map(({ folder }) => folder),
    testedOn: await scoreBuilds(own.testing, segmenter, start && (await openSegmenter(from!, start))),
    // A short run is a trial, whose scores should not take longer than its training.
    heldOut: await evaluate(
      segmenter,
      trainingFrames(HELD_OUT_SEED),
      Math.min(2000, 20 + steps),
      segmenter.knowsDefects ? undefined : [],
    ),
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

/** Takes the remaining steps, and returns the CPU minutes that all of them took. */
async function learn(
  trainer: Trainer,
  batches: Batches,
  { steps, rate, checkpoint, settings, resumed }: Run,
  { signal, onStep }: TrainOptions,
): Promise<number> {
  let loss = resumed?.loss ?? 0;
  let savedAtMs = performance.now();
  const began = process.cpuUsage();
  const cpuMinutes = (): number => {
    const { user, system } = process.cpuUsage(began);
    return (resumed?.cpuMinutes ?? 0) + (user + system) / 60e6;
  };
  const save = (): Promise<void> => {
    savedAtMs = performance.now();
    return saveCheckpoint(checkpoint, { settings, trainer: trainer.state, loss, cpuMinutes: cpuMinutes() });
  };
  for (let step = trainer.state.steps + 1; step <= steps; step++) {
    if (signal?.aborted) {
      await save();
      const next = "Run the same command again to resume";
      throw new BedtwinError("interrupted", `Training stopped after step ${step - 1} of ${steps}. ${next}.`);
    }
    if (performance.now() - savedAtMs > CHECKPOINT_EVERY_MS) await save();
    const latest = await trainer.step(batches.at(step), rate * schedule(step, steps));
    if (!Number.isFinite(latest)) {
      await rm(checkpoint, { force: true });
      throw new BedtwinError("diverged", `Training diverged at step ${step}. Try another seed.`);
    }
    loss += (latest - loss) / Math.min(step, 500);
    onStep?.({ step, steps, loss });
  }
  await save();
  return cpuMinutes();
}

/** A short rise, a plateau, and a straight fall to nothing over most of the run. */
function schedule(step: number, steps: number): number {
  return Math.min(1, step / Math.min(100, steps / 10), (steps + 1 - step) / (0.8 * steps));
}
