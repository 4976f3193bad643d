import type { PatchClass, Segmenter } from "@bedtwin/monitor";
import { type Confusion, ratesOf } from "../confusion.ts";
import { evaluate, type ModelScores } from "./evaluate.ts";
import type { LabelledPatch } from "./samples/labelled-patches.ts";
import { type TrainingFrame, trainingFrames } from "./samples/training-frames.ts";
import { evenPatches, scorePatches } from "./score-patches.ts";

/** Training seeds start at 0, so no run sees these scenes. */
export const HELD_OUT_SEED = -1;

/** The paper's test set has this many. */
export const TEST_PATCHES = 1440;
const TEST_FRAMES = 2000;

export interface PatchScores {
  patches: number;
  accuracy: number;
  confusion: Confusion<PatchClass>;
}

/** Scores classifiers on at most so many synthetic patches that no run learns from, and segmenters on such frames. */
export function heldOutScorer(most: number): (segmenter: Segmenter) => Promise<ModelScores | PatchScores> {
  let frames: TrainingFrame[] | undefined;
  let patches: LabelledPatch[] | undefined;
  return async (segmenter) => {
    if (segmenter.only !== "patches") {
      frames ??= trainingFrames(HELD_OUT_SEED, Math.min(TEST_FRAMES, most));
      return evaluate(segmenter, frames, segmenter.only && []);
    }
    patches ??= evenPatches(HELD_OUT_SEED, Math.min(TEST_PATCHES, most));
    const confusion = await scorePatches(segmenter, patches);
    return { patches: patches.length, accuracy: ratesOf(confusion).accuracy, confusion };
  };
}
