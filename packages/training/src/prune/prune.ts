import { openSegmenter, readModelFile } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import type { ModelScores } from "../train/evaluate.ts";
import { frameCpuMs } from "../train/frame-time.ts";
import { heldOutScorer, type PatchScores } from "../train/held-out.ts";
import { batchesFor, FINE_TUNING, learn, type LearningOptions } from "../train/learn.ts";
import { prepareFile, writeWhole } from "../train/model-file.ts";
import { type NetworkName, NETWORKS } from "../train/networks/networks.ts";
import { type OwnBuildOptions, readOwnBuilds } from "../train/own-builds.ts";
import { prepareTeaching } from "../train/teach/prepare-teaching.ts";
import { checkClassifierOptions } from "../train/train.ts";
import { type Batches, Trainer } from "../train/trainer.ts";
import {
  architectureOf,
  countParameters,
  exportModel,
  importModel,
  type NetworkWeights,
} from "../train/weights.ts";
import { pruningCard } from "./card.ts";
import { countChannels, fewestChannels, pruneChannels } from "./channels.ts";
import { pruningCurves } from "./curves.ts";
import { exportInt8 } from "./int8.ts";
import { sampleOf } from "./sample-batches.ts";

const ROUND_PERCENT = 10;

/** Each round learns from builds of its own, which no usual training run has seen. */
const FIRST_SEED = 1000;

export interface PruneOptions extends LearningOptions, Omit<OwnBuildOptions, "test"> {
  /** The name or file of a model that `trainModel` made. */
  model: string;
  /** The ONNX file to write. Its card and its curves lie beside it. */
  out: string;
  /** Replace those files if they exist. */
  force?: boolean;
  /** The share of the network's channels to remove. The paper's 40 by default. */
  percent?: number;
  /** Goes on to this share, for the curves alone. */
  curvesTo?: number;
  /** Of fine-tuning, after each round. */
  steps?: number;
  /** Has the written model compute on bytes. */
  int8?: boolean;
  onNote?(note: string): void;
  onRound?(round: PruningRound): void;
}

/** A model as it stood after one round. */
export interface PruningRound {
  percent: number;
  parameters: number;
  bytes: number;
  frameCpuMs: number;
  heldOut: ModelScores | PatchScores;
}

export interface PrunedModel {
  file: string;
  card: string;
  curves: string;
  from: string;
  network: NetworkName;
  steps: number;
  int8: boolean;
  /** The model that was written. */
  kept: PruningRound;
  /** From the model as it was given, all in floats. */
  rounds: PruningRound[];
}

/** Removes a tenth of a network's channels at a time, and lets it learn again after each, as the paper does. */
export async function pruneModel(options: PruneOptions): Promise<PrunedModel> {
  const {
    model: from,
    out,
    force = false,
    percent = 40,
    curvesTo = percent,
    steps = 250,
    int8 = false,
  } = options;
  const stem = out.replace(/\.onnx$/i, "");
  const [card, curves] = [`${stem}.card.md`, `${stem}.curves.svg`];
  for (const path of [out, card, curves]) await prepareFile(path, force);

  let model = importModel(await readModelFile(from), from);
  const allChannels = countChannels(NETWORKS[model.name]);
  const [given, most] = [countChannels, fewestChannels].map((count) =>
    Math.round(100 * (1 - count(architectureOf(model)) / allChannels)),
  );
  if (given > percent)
    throw new InputError(
      "pruned-already",
      `${from} has lost ${given}% of its channels already. Give a --percent of ${given} or more.`,
    );
  if (Math.max(percent, curvesTo) > most) {
    const flag = percent > most ? "--percent" : "--curves-to";
    throw new InputError(
      "too-much-pruning",
      `${from} can lose at most ${most}% of its channels. Lower ${flag}.`,
    );
  }
  if (NETWORKS[model.name].patches) checkClassifierOptions(options, model.name);
  const own = await readOwnBuilds({ ...options, test: [] }, options.onNote);
  const teaching = await prepareTeaching(own.taught, [], {
    model: await openSegmenter(from, await readModelFile(from), options.device),
    leastPx: NETWORKS[model.name].batch.sidePx,
    seed: 1,
    steps: steps * Math.ceil(percent / 10),
    note: options.onNote ?? ((): void => {}),
  });
  const tiles = [...own.training.flatMap((build) => build.tiles), ...teaching.tiles];
  const score = heldOutScorer(20 + 6 * steps);
  const measure = async (share: number, bytes: Uint8Array): Promise<PruningRound> => {
    const segmenter = await openSegmenter(out, bytes, options.device);
    const size = { parameters: countParameters(model), bytes: bytes.length };
    const round = {
      percent: share,
      ...size,
      frameCpuMs: await frameCpuMs(segmenter),
      heldOut: await score(segmenter),
    };
    options.onRound?.(round);
    return round;
  };

  const description = `Made by bedtwin prune, with ${percent}% of the channels removed.`;
  const rounds: PruningRound[] = [];
  let written!: { bytes: Uint8Array; round: PruningRound };
  for (const share of sharesOf(given, percent, curvesTo)) {
    const batches = batchesFor(NETWORKS[model.name], FIRST_SEED + share, "class-weighted", tiles);
    if (share > given) {
      const narrower = await pruneChannels(model, allChannels * (1 - share / 100), sampleOf(batches, steps));
      model = await fineTune(narrower, batches, steps, options);
    }
    const bytes = exportModel(model, description);
    const round = await measure(share, bytes);
    rounds.push(round);
    if (share !== percent) continue;
    const final = int8 ? await exportInt8(model, sampleOf(batches, steps), description) : bytes;
    written = { bytes: final, round: int8 ? await measure(share, final) : round };
  }

  const result = {
    file: out,
    card,
    curves,
    from,
    network: model.name,
    steps,
    int8,
    kept: written.round,
    rounds,
  };
  for (const path of [out, card, curves]) await prepareFile(path, force);
  await writeWhole(out, written.bytes);
  await writeWhole(card, pruningCard(result));
  await writeWhole(
    curves,
    await pruningCurves(
      rounds,
      rounds.find((round) => round.percent === percent)!,
    ),
  );
  return result;
}

function sharesOf(given: number, percent: number, curvesTo: number): number[] {
  const last = Math.max(percent, curvesTo);
  const tenths = Array.from(
    { length: Math.floor(last / ROUND_PERCENT) },
    (_, at) => (at + 1) * ROUND_PERCENT,
  );
  return [...new Set([given, percent, last, ...tenths])]
    .filter((share) => share >= given)
    .sort((a, b) => a - b);
}

async function fineTune(
  model: NetworkWeights,
  batches: Batches,
  steps: number,
  options: LearningOptions,
): Promise<NetworkWeights> {
  const trainer = await Trainer.open(architectureOf(model), model.weights, "class-weighted");
  await learn(trainer, batches, { steps, rate: FINE_TUNING.rate }, options).finally(() => trainer.close());
  return { ...model, weights: trainer.weights };
}
