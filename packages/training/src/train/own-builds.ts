import { realpathSync } from "node:fs";
import type { Segmenter } from "@bedtwin/monitor";
import {
  InputError,
  iouOf,
  type Overlap,
  overlapOf,
  paintSpans,
  poolOverlaps,
  resampleReference,
  type Spans,
  toSpans,
  transposeImage,
  transposeSpans,
} from "@bedtwin/scene";
import { measureMisalignment, type PlannedFrame } from "../align.ts";
import { metalOf } from "../fit/find-parts.ts";
import { sampleFrames } from "../fit/sample.ts";
import type { RealSource } from "../real/real-frames.ts";
import { checkSourceOptions, hasLabels, readSource, type SourceOptions } from "../real/sources.ts";
import { datasetFrames, isDataset } from "./dataset-frames.ts";
import { NETWORKS } from "./networks/networks.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import { tilesOf } from "./tiles.ts";

const CROP_PX = Math.max(
  ...Object.values(NETWORKS).map(({ batch, patches }) => (patches ? 0 : batch.sidePx)),
);

/** Without builds named for testing, one in this many is. */
const TESTED = 5;

const MOST_BUILDS = 100;
/** From each build. Neighbouring layers differ little. */
const MOST_FRAMES = 64;

export interface OwnBuildOptions extends SourceOptions {
  /** Folders of good builds, each with `frames` after exposure and their `references`; folders of healthy frames; labelled frames; stores; and exported datasets. */
  builds?: readonly string[];
  /** What to score on and not learn from. By default, every fifth good build from the last, and some frames of the others. */
  test?: readonly string[];
}

interface OwnBuild {
  folder: string;
  frames: PlannedFrame[];
}

interface OwnData {
  training: { folder: string; tiles: TrainingFrame[] }[];
  testing: OwnBuild[];
  /** The sources that are neither datasets nor builds with references. */
  taught: RealSource[];
  tested: RealSource[];
}

export interface BuildScore {
  folder: string;
  frames: number;
  /** Intersection over union with the aligned references, for the model that training began with and the new one. */
  before: number | null;
  after: number;
}

/** Reads a user's datasets and good builds. A build's frames are labelled from its references. */
export async function readOwnBuilds(
  options: OwnBuildOptions,
  note: (text: string) => void = () => {},
): Promise<OwnData> {
  const { builds: given = [] } = options;
  if (given.length + (options.test?.length ?? 0) > MOST_BUILDS) {
    throw new InputError(
      "too-many-builds",
      `Give at most ${MOST_BUILDS} builds; a few varied ones are enough.`,
    );
  }
  const seen = new Set<string>();
  const checkOnce = (folder: string): void => {
    if (seen.has(realpathSync(folder))) {
      throw new InputError(
        "repeated-build",
        `${folder} is given twice. Name each build once, to learn or to test.`,
      );
    }
    seen.add(realpathSync(folder));
  };
  const sorted = async (paths: readonly string[], isTest: boolean): Promise<[string[], RealSource[]]> => {
    const [withReferences, sources]: [string[], RealSource[]] = [[], []];
    for (const path of paths) {
      if (await isGoodBuild(path, options, isTest)) withReferences.push(path);
      else sources.push(await readSource(path, options, note));
      checkOnce(path);
    }
    return [withReferences, sources];
  };
  const [builds, taught] = await sorted(
    given.filter((each) => !isDataset(each)),
    false,
  );
  const [named, tested] = await sorted(options.test ?? [], true);
  checkSourceOptions([...taught, ...tested], options);
  const isHeld = (_: string, at: number): boolean =>
    !options.test && builds.length > 1 && (builds.length - 1 - at) % TESTED === 0;
  const folders = builds.filter((folder, at) => !isHeld(folder, at));
  const test = [...named, ...builds.filter(isHeld)];
  const read = (folder: string): Promise<OwnBuild> => readBuild(folder, options, note);
  const training = [];
  for (const folder of folders) {
    // A good build shows no defect.
    const frames = (await read(folder)).frames.map((frame): TrainingFrame => ({
      ...frame,
      phase: "exposure",
      defects: [],
    }));
    training.push({ folder, tiles: frames.flatMap(tilesOf) });
  }
  for (const folder of given.filter(isDataset)) {
    const byFrame: TrainingFrame[][] = [];
    for await (const frame of datasetFrames(folder, CROP_PX, note))
      byFrame.push(tilesOf(frame, byFrame.length));
    training.push({ folder, tiles: byFrame.flat() });
  }
  const testing = [];
  for (const folder of test) testing.push(await read(folder));
  if (folders.length > 0 && !options.test && test.length === 0) {
    note(
      "One build cannot be both learnt from and scored on. Give a second, or --test, to see what was gained.",
    );
  }
  return { training, testing, taught, tested };
}

/** Frames to test on, of which nobody has said the phase, are more likely a build that has lost its references. */
async function isGoodBuild(path: string, options: OwnBuildOptions, isTest: boolean): Promise<boolean> {
  if (await hasLabels(path, options)) return false;
  const { phase, frames } = await sampleFrames(path, options, 1);
  return frames[0].reference ? phase !== "recoat" : isTest && !phase;
}

async function readBuild(
  folder: string,
  options: OwnBuildOptions,
  note: (text: string) => void,
): Promise<OwnBuild> {
  const sample = await sampleFrames(folder, options, MOST_FRAMES);
  for (const text of sample.notes) note(`${folder}: ${text}`);
  const [first] = sample.frames;
  if (!first.reference) {
    const next =
      "Put its frames in a folder named frames, and its reference layers beside that in references";
    throw new InputError("no-references", `${folder} has no references to label its frames with. ${next}.`);
  }
  const { view, job } = sample;
  const { width, height, mmPerPx } = view.grid;
  if (Math.min(width, height) < CROP_PX) {
    const sizes = `${width}×${height} pixels, and training needs ${CROP_PX} a side`;
    throw new InputError("small-frames", `The bed in ${folder} is ${sizes}. Give the frames at full size.`);
  }
  const planned = sample.frames.map(({ image, reference }) => ({
    bed: view.bedOf(image),
    metal: metalOf(resampleReference(reference!, width, height)),
  }));
  if (planned.every(({ metal }) => metal.length === 0)) {
    throw new InputError("no-parts", `The references of ${folder} show no part. Give layers that have some.`);
  }
  const alignment = measureMisalignment(planned, view.grid);
  const offMm = (Math.hypot(...alignment.shiftAt(width / 2, height / 2)) * mmPerPx).toFixed(2);
  note(
    `${folder}: ${planned.length} of ${sample.found} frames, whose references lay ${offMm} mm off at the centre.`,
  );
  // The cover over an ignored zone is made of pixels from beside it, so their labels go with them.
  const coverLabels = (metal: Spans): Spans => {
    const data = paintSpans(metal, new Uint8Array(width * height), width, 1);
    return toSpans(sample.cover({ width, height, data }).data, width);
  };
  const frames = planned.map((frame) => {
    const [bed, aligned] = [sample.cover(frame.bed), alignment.apply(frame.metal)];
    const metal = sample.ignored ? coverLabels(aligned) : aligned;
    return job.recoatDirection.endsWith("x")
      ? { bed, metal }
      : { bed: transposeImage(bed), metal: transposeSpans(metal) };
  });
  return { folder, frames };
}

export async function scoreBuilds(
  builds: readonly OwnBuild[],
  after: Segmenter,
  before: Segmenter | undefined,
): Promise<BuildScore[]> {
  const scores: BuildScore[] = [];
  for (const { folder, frames } of builds) {
    const score = async (segmenter: Segmenter): Promise<number> => {
      const overlaps: Overlap[] = [];
      for (const { bed, metal } of frames)
        overlaps.push(overlapOf((await segmenter.segment(bed, "exposure")).metal, metal));
      return iouOf(poolOverlaps(overlaps));
    };
    scores.push({
      folder,
      frames: frames.length,
      before: before ? await score(before) : null,
      after: await score(after),
    });
  }
  return scores;
}
