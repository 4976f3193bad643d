import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { DEFAULT_MODEL, openSegmenter, readModelFile } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import type { RealSource } from "../real/real-frames.ts";
import { oldAgainstNew, type TeachingComparison } from "./teach/old-against-new.ts";
import { prepareTeaching } from "./teach/prepare-teaching.ts";
import { loadCheckpoint } from "./checkpoint.ts";
import type { ModelScores } from "./evaluate.ts";
import type { Loss } from "./graph/loss.ts";
import { heldOutScorer, type PatchScores } from "./held-out.ts";
import { batchesFor, FINE_TUNING, learn, type LearningOptions } from "./learn.ts";
import { modelCard } from "./model-card.ts";
import { prepareFile, writeWhole } from "./model-file.ts";
import { type NetworkName, NETWORKS } from "./networks/networks.ts";
import { type BuildScore, type OwnBuildOptions, readOwnBuilds, scoreBuilds } from "./own-builds.ts";
import { Trainer } from "./trainer.ts";
import { architectureOf, countParameters, exportModel, firstWeights, importModel } from "./weights.ts";

/** For real frames, of which tiles are cut where the old model is wrong, so that few steps do much. */
const TEACHING = { steps: 800, rate: 0.0003 };

/** Old and new are each scored on at most this many drawn frames. */
const COMPARED_TILES = 200;

export interface TrainOptions extends OwnBuildOptions, LearningOptions {
  /** The ONNX file to write. Its card and, until the run ends, its checkpoint lie beside it. */
  out: string;
  /** Replace that file and its card if they exist. */
  force?: boolean;
  /** By default that of `from`, or else `bedtwin`. */
  network?: NetworkName;
  steps?: number;
  seed?: number;
  loss?: Loss;
  /** The name or file of a model to go on from. With `builds`, the default is the shipped one of `network`. */
  from?: string;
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
  /** The user's builds and datasets that it learnt from. */
  trainedOn: string[];
  /** The healthy, labelled and reviewed frames that it learnt from. */
  taughtFrom: Pick<RealSource, "path" | "kind">[];
  /** Old against new on such frames that it did not learn from. */
  comparisons: TeachingComparison[];
  /** On the user's builds that it did not learn from. */
  testedOn: BuildScore[];
  /** On synthetic scenes that no training run sees. */
  heldOut: ModelScores | PatchScores;
}

/** Trains or fine-tunes the monitor's network. On one machine, the same options give the same model. */
export async function trainModel(options: TrainOptions): Promise<TrainedModel> {
  const { out, force = false, seed = 1 } = options;
  const from = options.from ?? (options.builds?.length ? (options.network ?? DEFAULT_MODEL) : null);
  const stem = out.replace(/\.onnx$/i, "");
  const [card, checkpoint] = [`${stem}.card.md`, `${stem}.checkpoint`];
  for (const path of [out, card]) await prepareFile(path, force);

  const start = from === null ? undefined : await readModelFile(from);
  const imported = start && importModel(start, from!);
  const network = options.network ?? imported?.name ?? DEFAULT_MODEL;
  if (imported && NETWORKS[imported.name].network !== NETWORKS[network].network)
    throw new InputError("other-network", `${from} holds the network ${imported.name}. Leave out --network.`);
  const weights = imported?.weights ?? firstWeights(NETWORKS[network], new Random(seed, "weights"));
  const architecture = architectureOf({ name: network, weights });
  const { loss = architecture.patches ? "unweighted" : "class-weighted", onNote: note = (): void => {} } =
    options;
  if (architecture.patches) checkClassifierOptions(options, network);
  const own = await readOwnBuilds(options, note);
  const isTeaching = own.taught.length > 0 && own.training.length === 0;
  const { steps: usualSteps, rate } = isTeaching ? TEACHING : imported ? FINE_TUNING : architecture;
  const { steps = usualSteps } = options;
  const before = start && (await openSegmenter(from!, start, options.device));
  if (!before && own.tested.length > 0)
    throw new InputError(
      "nothing-to-compare",
      `A model from scratch has no old one to test against. Leave out --test, and give ${own.tested[0].path} to compare.`,
    );
  const teaching = await prepareTeaching(own.taught, options.test && own.tested, {
    model: before!,
    leastPx: architecture.batch.sidePx,
    seed,
    steps,
    note,
  });
  const tiles = [...own.training.flatMap((build) => build.tiles), ...teaching.tiles];
  const data = [...Object.values(weights), ...tiles.flatMap(({ bed, metal }) => [bed.data, metal])];
  const digest = data.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
  const settings = { network, steps, seed, loss, "first weights and frames": digest.slice(0, 8) };

  const resumed = await loadCheckpoint(checkpoint, settings);
  if (resumed) options.onNote?.(`Resuming after step ${resumed.trainer.steps}, from ${checkpoint}.`);
  const trainer = await Trainer.open(architecture, weights, loss, resumed?.trainer, options.device);
  const run = { steps, rate, checkpoint, settings, resumed };
  const cpuMinutes = await learn(trainer, batchesFor(architecture, seed, loss, tiles), run, options).finally(
    () => trainer.close(),
  );

  const model = exportModel(
    { name: network, weights: trainer.weights, thresholds: imported?.thresholds },
    `Made by bedtwin train in ${steps} steps with seed ${seed}.`,
  );
  const segmenter = await openSegmenter(out, model, options.device);
  const result: TrainedModel = {
    file: out,
    card,
    network,
    bytes: model.length,
    parameters: countParameters({ name: network, weights }),
    steps,
    seed,
    loss,
    from,
    cpuMinutes,
    trainedOn: own.training.map(({ folder }) => folder),
    taughtFrom: own.taught.map(({ path, kind }) => ({ path, kind })),
    comparisons: await oldAgainstNew(
      teaching.heldOut,
      { before: before!, after: segmenter },
      Math.min(COMPARED_TILES, 10 + steps),
    ),
    testedOn: await scoreBuilds(own.testing, segmenter, before),
    // A short run is a trial, whose scores should not take longer than its training.
    heldOut: await heldOutScorer(Math.min(20 + steps, isTeaching ? COMPARED_TILES : Infinity))(segmenter),
  };
  // Files may have appeared meanwhile. If so, the checkpoint still holds the finished run.
  for (const path of [out, card]) await prepareFile(path, force);
  await writeWhole(out, model);
  await writeWhole(card, modelCard(result));
  await rm(checkpoint);
  return result;
}

export function checkClassifierOptions(
  { builds = [], test = [], loss = "unweighted" }: Pick<TrainOptions, "builds" | "test" | "loss">,
  network: string,
): void {
  if (builds.length + test.length > 0) {
    const why = "learns from synthetic patches of its own";
    throw new InputError(
      "no-defects-to-learn",
      `${network} ${why}. Leave out the folders, or train a network that marks metal.`,
    );
  }
  if (loss !== "unweighted")
    throw new InputError(
      "other-loss",
      `${network} learns by unweighted cross-entropy alone. Leave out --loss.`,
    );
}
