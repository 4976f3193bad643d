import {
  loadSegmenter,
  type PatchClass,
  readModelFile,
  builtInModel,
  MODEL_NAMES,
  isThreshold,
} from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import type { Confusion } from "../confusion.ts";
import { type FindingScores, scoreFindings } from "../real/score-findings.ts";
import { FRAME_PX, frameCpuMs } from "../train/frame-time.ts";
import { TEST_PATCHES } from "../train/held-out.ts";
import { type OwnBuildOptions, readOwnBuilds } from "../train/own-builds.ts";
import { framesOfBuild } from "../train/samples/training-frames.ts";
import { evenPatches, scorePatches } from "../train/score-patches.ts";
import { type MetalScores, scoreMetal } from "./metal.ts";

/** No training run has a negative seed, and the two before it serve to develop and prune the models. */
const SEED = -3;

const USUAL_BUILDS = 40;

export interface CompareOptions extends Omit<OwnBuildOptions, "test"> {
  /** Names or ONNX files. Every built-in one by default. */
  models?: readonly string[];
  /** How many builds on random machines to score on. With 0, only `builds` are used. */
  synthetic?: number;
  /** Where the networks run. */
  device?: string;
  onNote?(note: string): void;
}

/** A method has no scores for a job that it does not do. */
export interface ComparedModel {
  model: string;
  /** Of its file. A threshold has none. */
  bytes: number | null;
  frameCpuMs: number;
  /** Melted metal, pixel by pixel, on the synthetic frames after exposure and then on each real build. */
  metal: (MetalScores & { set: string })[];
  /** What the monitor finds with it on each set of labelled, reviewed or healthy frames. */
  findings: (FindingScores & { set: string })[];
  /** The online-monitoring paper's test: even numbers of patches of its six classes. */
  patches: Confusion<PatchClass> | null;
}

/** Scores each model on the very same synthetic builds, and on a user's real ones. */
export async function compareModels(options: CompareOptions = {}): Promise<{ models: ComparedModel[] }> {
  const { synthetic = USUAL_BUILDS, builds = [], onNote } = options;
  if (synthetic === 0 && builds.length === 0)
    throw new InputError(
      "nothing-to-compare",
      "There is nothing to score on. Give --builds, or a --synthetic above 0.",
    );
  const names = options.models?.length ? options.models : MODEL_NAMES;
  const segmenters = await Promise.all(names.map((name) => loadSegmenter(name, options.device)));
  const { testing, tested } = await readOwnBuilds({ ...options, builds: [], test: builds }, onNote);
  const exposed = Array.from({ length: synthetic }, (_, build) =>
    [...framesOfBuild(SEED, build, FRAME_PX)].filter(({ phase }) => phase === "exposure"),
  ).flat();
  const sets = [{ folder: "synthetic", frames: exposed }, ...testing].filter(
    ({ frames }) => frames.length > 0,
  );
  const knowsDefects = synthetic > 0 && segmenters.some(({ only }) => only !== "metal");
  const patches = evenPatches(SEED, knowsDefects ? Math.ceil((TEST_PATCHES * synthetic) / USUAL_BUILDS) : 0);

  const models: ComparedModel[] = [];
  for (const [index, segmenter] of segmenters.entries()) {
    const model = builtInModel(names[index]) ?? names[index];
    onNote?.(`Scoring ${model}.`);
    const metal = [];
    for (const { folder, frames } of segmenter.only === "patches" ? [] : sets)
      metal.push({ set: folder, ...(await scoreMetal(segmenter, frames)) });
    const findings = [];
    for (const { path, sets: real } of tested)
      findings.push({ set: path, ...(await scoreFindings(real, segmenter)) });
    const hasDefects = knowsDefects && segmenter.only !== "metal";
    models.push({
      model,
      bytes: isThreshold(model) ? null : (await readModelFile(model)).length,
      frameCpuMs: await frameCpuMs(segmenter),
      metal,
      findings,
      patches: hasDefects ? await scorePatches(segmenter, patches) : null,
    });
  }
  return { models };
}
