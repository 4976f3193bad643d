import { openSegmenter } from "@bedtwin/monitor";
import { BedtwinError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { evaluate, type ModelScores } from "./evaluate.ts";
import { exportModel, firstWeights } from "./network.ts";
import { ReplayPool } from "./pool.ts";
import { trainingFrames } from "./samples/training-frames.ts";
import { Trainer } from "./trainer.ts";

const SHIPPED = { steps: 30_000, seed: 1 };
const BATCH = { crops: +(process.env.CROPS ?? 12), sidePx: 128 };
const PEAK_RATE = +(process.env.RATE ?? 0.004);

/** New frames for each step, the pool's size, and how many it holds before the first step. */
const FRAMES = { perStep: 1, kept: 6000, atStart: 60 };

/** Training seeds start at 0, so no run sees these scenes. */
const HELD_OUT_SEED = -1;

export interface TrainOptions {
  /** Both default to those of the shipped model. */
  steps?: number;
  seed?: number;
  signal?: AbortSignal;
  /** The loss is a running mean. */
  onStep?(progress: { step: number; steps: number; loss: number }): void;
}

export interface TrainedModel {
  /** An ONNX file. */
  model: Uint8Array;
  steps: number;
  seed: number;
  parameters: number;
  /** On scenes that no training run sees. */
  heldOut: ModelScores;
}

/** Trains the monitor's network from scratch on synthetic frames. The same steps and seed give the same model. */
export async function trainModel(options: TrainOptions = {}): Promise<TrainedModel> {
  const { steps = SHIPPED.steps, seed = SHIPPED.seed, signal, onStep } = options;
  const frames = trainingFrames(seed);
  const pool = new ReplayPool(FRAMES.kept, BATCH, new Random(seed, "crops"));
  const trainer = await Trainer.open(firstWeights(new Random(seed, "weights")), BATCH);
  try {
    for (let step = 1, loss = 0, added = 0; step <= steps; step++) {
      if (signal?.aborted) {
        throw new BedtwinError(
          "interrupted",
          `Training was stopped at step ${step} of ${steps}; no model was made.`,
        );
      }
      for (; added < FRAMES.atStart + step * FRAMES.perStep; added++) pool.add(frames.next().value);
      const losses = await trainer.step(pool.draw(), learningRate(step, steps));
      const latest = [...losses.metal, ...losses.defects].reduce((sum, each) => sum + each);
      if (!Number.isFinite(latest)) {
        throw new BedtwinError("diverged", `Training diverged at step ${step}. Try another seed.`);
      }
      loss += (latest - loss) / Math.min(step, 200);
      onStep?.({ step, steps, loss });
    }
  } finally {
    await trainer.close();
  }
  const { weights } = trainer;
  const model = exportModel(
    weights,
    `Trained on synthetic frames by: bedtwin train --steps ${steps} --seed ${seed}`,
  );
  const parameters = Object.values(weights).reduce((sum, { length }) => sum + length, 0);
  // A short run is a trial, whose scores should not take longer than its training.
  const heldOut = await evaluate(
    await openSegmenter("trained", model),
    trainingFrames(HELD_OUT_SEED),
    Math.min(1000, 20 + steps),
  );
  return { model, steps, seed, parameters, heldOut };
}

/** A short rise, a plateau, and a straight fall to nothing over most of the run. */
function learningRate(step: number, steps: number): number {
  return PEAK_RATE * Math.min(1, step / Math.min(100, steps / 10), (steps + 1 - step) / (0.8 * steps));
}
