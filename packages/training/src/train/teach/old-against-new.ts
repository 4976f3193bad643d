import type { Segmenter } from "@bedtwin/monitor";
import { sumBy } from "@bedtwin/scene";
import { findingCells, type FindingScores, scoreFindings } from "../../real/score-findings.ts";
import { evaluate, type ModelScores } from "../evaluate.ts";
import { HELD_OUT_SEED } from "../held-out.ts";
import { firstFrames, type TrainingFrame, trainingFrames } from "../samples/training-frames.ts";
import { drawnFrames } from "./drawn-frames.ts";
import type { HeldOutFrames } from "./prepare-teaching.ts";
import type { RealCamera } from "./real-cameras.ts";

/** A smaller change in IoU is neither a gain nor a loss. */
const IOU_STEP = 0.01;

export interface TeachingScore extends FindingScores {
  /** Of the defects that were drawn on those frames. */
  drawn: { visible: number; found: number };
  /** The same on random synthetic machines, which shows what was forgotten. */
  synthetic: { visible: number; found: number; metalIou: number };
}

/** The model that training began with, and the new one, on real frames that neither learnt from. */
export interface TeachingComparison {
  folder: string;
  before: TeachingScore;
  after: TeachingScore;
}

/** Each model is also scored on `tiles` drawn frames, and on as many synthetic ones. */
export async function oldAgainstNew(
  heldOut: readonly HeldOutFrames[],
  { before, after }: Record<"before" | "after", Segmenter>,
  tiles: number,
): Promise<TeachingComparison[]> {
  if (heldOut.length === 0) return [];
  const onSynthetic = await scoreBoth(trainingFrames(HELD_OUT_SEED, tiles));
  const comparisons: TeachingComparison[] = [];
  for (const { path, sets, cameras } of heldOut) {
    const onDrawn = cameras.length > 0 ? await scoreBoth(faultyFrames(cameras, tiles)) : [];
    const score = async (model: Segmenter, at: number): Promise<TeachingScore> => ({
      ...(await scoreFindings(sets, model)),
      drawn: recallOf(onDrawn[at]),
      synthetic: { ...recallOf(onSynthetic[at]), metalIou: onSynthetic[at].metalIou },
    });
    comparisons.push({ folder: path, before: await score(before, 0), after: await score(after, 1) });
  }
  return comparisons;

  async function scoreBoth(frames: TrainingFrame[]): Promise<ModelScores[]> {
    return [await evaluate(before, frames), await evaluate(after, frames)];
  }
}

/** The rows of a table with the columns Old and New. */
export function teachingRows({
  before,
  after,
}: TeachingComparison): [title: string, old: string, taught: string][] {
  const recall = ({ found, visible }: TeachingScore["drawn"]): string => `${found} of ${visible}`;
  const [old, taught] = [before, after].map((score) => [
    ...findingCells(score),
    ...(score.drawn.visible > 0 ? [["Drawn defects found", recall(score.drawn)]] : []),
    ["On synthetic machines: defects found", recall(score.synthetic)],
    ["On synthetic machines: metal IoU", score.synthetic.metalIou.toFixed(3)],
  ]);
  return old.map(([title, figure], at) => [title, figure, taught[at][1]]);
}

/** What the frames that were kept back say of switching, in one sentence. */
export function teachingConclusion({ before, after }: TeachingComparison): string {
  const gains = [
    before.falseFindings - after.falseFindings,
    after.found - before.found,
    after.named - before.named,
    Math.trunc(((after.metalIou ?? 0) - (before.metalIou ?? 0)) / IOU_STEP),
  ];
  const [isBetter, isWorse] = [gains.some((gain) => gain > 0), gains.some((gain) => gain < 0)];
  if (!isBetter) return "On these frames the new model is no better, so keep the old one.";
  return `On these frames the new model is better${isWorse ? " in some ways and worse in others" : ""}.`;
}

function faultyFrames(cameras: readonly RealCamera[], count: number): TrainingFrame[] {
  return firstFrames(count, (build) => drawnFrames(cameras[build % cameras.length], HELD_OUT_SEED, build));
}

function recallOf(model?: ModelScores): TeachingScore["drawn"] {
  const scores = Object.values(model?.defects ?? {});
  return { visible: sumBy(scores, ({ visible }) => visible), found: sumBy(scores, ({ found }) => found) };
}
