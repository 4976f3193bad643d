import type { LayerScore, Scorer } from "../../score/score.ts";
import type { Assessment } from "../assess-build.ts";
import type { RatioTerms } from "../ratios.ts";
import type { ScoredVerdict } from "../trial/scored-verdict.ts";

/** What a monitor made of each frame of a build, beside the truth. */
export interface JudgedFrames {
  answers: ScoredVerdict[];
  scorer: Scorer;
  layers: LayerScore;
}

interface Description {
  title: string;
  /** `layer-share` is a share of layers, which come in runs; `rate` is per 1,000 layers. */
  type: "share" | "layer-share" | "rate" | "mean";
  /** What the ratio divides by, in the plural. */
  of: string;
  unit?: string;
  lowerIsBetter?: boolean;
  /** For a mean: the values that it can have, which its interval keeps to. From 0 up by default. */
  range?: [number, number];
}

/**
 * Every measure is a ratio of two sums over builds, so that the build is the unit of every interval and test. A
 * build's part in it comes from what a campaign keeps of the build, or from its frames before they are let go.
 */
export type Measure = Description &
  ({ tally(build: Assessment): RatioTerms } | { tallyFrames(frames: JudgedFrames): RatioTerms });

export type Measures = Record<string, Measure>;
