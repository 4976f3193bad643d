import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import { type Phase, sumBy } from "@bedtwin/scene";
import type { FolderFlags } from "../../fit/sample.ts";
import { evaluate, type ModelScores } from "../evaluate.ts";
import { HELD_OUT_SEED } from "../held-out.ts";
import { type TrainingFrame, trainingFrames } from "../samples/training-frames.ts";
import { drawnFrames, type RealCamera } from "./drawn-frames.ts";
import type { HealthyFrames } from "./healthy-frames.ts";

/** The monitor judges at most this many of the layers that were held out. */
const MOST_LAYERS = 24;

export interface TeachingScore {
  /** The healthy frames that the monitor judged, those in which it found a defect, and how many it found in all. */
  frames: number;
  framesFlagged: number;
  falseFindings: number;
  /** Of the defects that were drawn on those frames. */
  drawn: { visible: number; found: number };
  /** The same on random synthetic machines, which shows what was forgotten. */
  synthetic: { visible: number; found: number; metalIou: number };
}

/** The model that training began with, and the new one, on healthy frames that neither learnt from. */
export interface TeachingComparison {
  folder: string;
  phase: Phase;
  before: TeachingScore;
  after: TeachingScore;
}

/** Each model is scored on `tiles` drawn frames, and on as many synthetic ones. */
export async function oldAgainstNew(
  healthy: readonly HealthyFrames[],
  models: Record<"before" | "after", Segmenter>,
  flags: FolderFlags,
  tiles: number,
): Promise<TeachingComparison[]> {
  const comparisons: TeachingComparison[] = [];
  const synthetic = new Map<Segmenter, ModelScores>();
  for (const { folder, heldOut } of healthy) {
    if (!heldOut) continue;
    const {
      phase,
      layers: [first, last],
    } = heldOut;
    const score = async (model: Segmenter): Promise<TeachingScore> => {
      const layers = [Math.max(first, last + 1 - MOST_LAYERS), last] as const;
      const { frames } = await inspectFolder(folder, { ...flags, phase, model, layers });
      if (!synthetic.has(model))
        synthetic.set(model, await evaluate(model, trainingFrames(HELD_OUT_SEED), tiles));
      return {
        frames: frames.length,
        framesFlagged: frames.filter(({ defects }) => defects.length > 0).length,
        falseFindings: sumBy(frames, ({ defects }) => defects.length),
        drawn: recallOf(await evaluate(model, faultyFrames(heldOut), tiles)),
        synthetic: { ...recallOf(synthetic.get(model)!), metalIou: synthetic.get(model)!.metalIou },
      };
    };
    comparisons.push({ folder, phase, before: await score(models.before), after: await score(models.after) });
  }
  return comparisons;
}

/** The rows of a table with the columns Old and New. */
export function teachingRows({
  before,
  after,
}: TeachingComparison): [title: string, old: string, taught: string][] {
  const recall = ({ found, visible }: TeachingScore["drawn"]): string => `${found} of ${visible}`;
  const rows: Record<string, (score: TeachingScore) => string> = {
    "False findings": ({ falseFindings }) => `${falseFindings}`,
    "Frames with any": ({ framesFlagged, frames }) => `${framesFlagged} of ${frames}`,
    "Drawn defects found": ({ drawn }) => recall(drawn),
    "On synthetic machines: defects found": ({ synthetic }) => recall(synthetic),
    "On synthetic machines: metal IoU": ({ synthetic }) => synthetic.metalIou.toFixed(3),
  };
  return Object.entries(rows).map(([title, show]) => [title, show(before), show(after)]);
}

function* faultyFrames(camera: RealCamera): Generator<TrainingFrame, never> {
  for (let build = 0; ; build++) {
    const [, ...drawn] = drawnFrames(camera, HELD_OUT_SEED, build);
    yield* drawn.filter(({ phase }) => phase === camera.phase);
  }
}

function recallOf({ defects }: ModelScores): TeachingScore["drawn"] {
  const scores = Object.values(defects);
  return { visible: sumBy(scores, ({ visible }) => visible), found: sumBy(scores, ({ found }) => found) };
}
