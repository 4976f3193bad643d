import type { Batch, Batches } from "../train/trainer.ts";

/** Channels are ranked, and ranges measured, on at most so many. */
const SAMPLED_BATCHES = 24;

/** A run of few steps is a trial, which should not spend longer on sampling than on learning. */
export function* sampleOf(batches: Batches, steps = Infinity): Generator<Batch> {
  for (let step = 1; step <= Math.min(SAMPLED_BATCHES, 1 + steps); step++) yield batches.at(step);
}
