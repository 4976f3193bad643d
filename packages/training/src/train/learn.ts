import { rm } from "node:fs/promises";
import { BedtwinError } from "@bedtwin/scene";
import { type Checkpoint, saveCheckpoint } from "./checkpoint.ts";
import { CropBatches } from "./crop-batches.ts";
import type { Loss } from "./graph/loss.ts";
import type { Architecture } from "./networks/architecture.ts";
import { PatchBatches } from "./patch-batches.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import type { Batches, Trainer } from "./trainer.ts";

const CHECKPOINT_EVERY_MS = 30_000;

/** For weights that have learnt already. */
export const FINE_TUNING = { steps: 1500, rate: 0.0006 };

export interface LearningOptions {
  /** Where the networks run: `cpu`, `cuda`, `dml`, `coreml` or `webgpu`. */
  device?: string;
  /** Aborting it saves a checkpoint and throws. The same options then resume the run. */
  signal?: AbortSignal;
  /** The loss is a running mean. */
  onStep?(progress: { step: number; steps: number; loss: number }): void;
}

export function batchesFor(
  architecture: Architecture,
  seed: number,
  loss: Loss,
  own?: TrainingFrame[],
): Batches {
  return architecture.patches
    ? new PatchBatches(architecture, seed)
    : new CropBatches(architecture, seed, loss, own);
}

interface Run {
  steps: number;
  rate: number;
  /** Without one, a run that stops is lost. */
  checkpoint?: string;
  settings?: Checkpoint["settings"];
  resumed?: Checkpoint;
}

/** Takes the remaining steps, and returns the CPU minutes that all of them took. */
export async function learn(
  trainer: Trainer,
  batches: Batches,
  { steps, rate, checkpoint, settings = {}, resumed }: Run,
  { signal, onStep }: LearningOptions,
): Promise<number> {
  let loss = resumed?.loss ?? 0;
  let savedAtMs = performance.now();
  const began = process.cpuUsage();
  const cpuMinutes = (): number => {
    const { user, system } = process.cpuUsage(began);
    return (resumed?.cpuMinutes ?? 0) + (user + system) / 60e6;
  };
  const save = async (): Promise<void> => {
    savedAtMs = performance.now();
    if (checkpoint)
      await saveCheckpoint(checkpoint, { settings, trainer: trainer.state, loss, cpuMinutes: cpuMinutes() });
  };
  for (let step = trainer.state.steps + 1; step <= steps; step++) {
    if (signal?.aborted) {
      await save();
      const next = checkpoint ? "Run the same command again to resume" : "Nothing was written";
      throw new BedtwinError("interrupted", `Training stopped after step ${step - 1} of ${steps}. ${next}.`);
    }
    if (performance.now() - savedAtMs > CHECKPOINT_EVERY_MS) await save();
    const latest = await trainer.step(batches.at(step), rate * schedule(step, steps));
    if (!Number.isFinite(latest)) {
      if (checkpoint) await rm(checkpoint, { force: true });
      throw new BedtwinError("diverged", `Training diverged at step ${step}. Try another seed.`);
    }
    loss += (latest - loss) / Math.min(step, 500);
    onStep?.({ step, steps, loss });
  }
  await save();
  return cpuMinutes();
}

/** A short rise, a plateau, and a straight fall to nothing over most of the run. */
export function schedule(step: number, steps: number): number {
  return Math.min(1, step / Math.min(100, steps / 10), (steps + 1 - step) / (0.8 * steps));
}
