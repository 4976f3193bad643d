import {
  fitLighting,
  PATCH_CLASSES,
  patchCorner,
  type PatchInput,
  removeLighting,
  SIZE_STEP_PX,
  type RecoatDirection,
  SURROUNDINGS_PX,
  writePatch,
} from "@bedtwin/monitor";
import {
  aroundPatch,
  type GreyImage,
  InputError,
  PATCH_PX,
  type Phase,
  type Point,
  SpanReader,
  type Spans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  toSpans,
  transposeImage,
  transposeSpans,
} from "@bedtwin/scene";
import { defectChannel, imageChannels, surveyOf } from "../train/networks/architecture.ts";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";
import { type ScoreChoice, type FeatureMap, GradientProbe } from "./gradient-probe.ts";

/** The Xception U-Net works on every pixel, and takes 3 GB of memory for these. */
const MAX_SIDE_PX: Partial<Record<NetworkWeights["name"], number>> = { "xception-unet": 768 };

export type HeatMapTarget = SurfaceDefect | "metal";

/** Which of a network's scores to explain. */
export interface Question {
  /** Rectified. */
  bed: GreyImage;
  phase: Phase;
  recoatDirection: RecoatDirection;
  target: HeatMapTarget;
  /** The pixels whose scores count; all by default. */
  where?: Spans;
}

/** One run of a network, on the bed as the network sees it: with the recoater along the rows. */
export interface NetworkPass {
  /** The square that its feature maps cover. */
  corner: Point;
  sidePx: number;
  /** The target's highest probability, and the top left pixel of the patch round that place. */
  score: number;
  focus: Point;
  maps: FeatureMap[];
}

export function targetsOf(model: NetworkWeights): HeatMapTarget[] {
  const { metal, defects, classes } = surveyOf(architectureOf(model)).heads;
  if (classes) return PATCH_CLASSES.filter((label) => label !== "normal");
  return [...(metal ? ["metal" as const] : []), ...(defects ? SURFACE_DEFECTS : [])];
}

export function isTransposed({ recoatDirection }: Question): boolean {
  return recoatDirection.endsWith("y");
}

/** A segmenter takes one look at the whole bed, and a classifier one at each patch that the question is about. */
export function passesFor(
  model: NetworkWeights,
  question: Question,
  choose: ScoreChoice,
): AsyncGenerator<NetworkPass> {
  const { bed, target, where = toSpans(new Uint8Array(bed.data.length).fill(1), bed.width) } = question;
  const known = targetsOf(model);
  if (!known.includes(target))
    throw new InputError(
      "no-such-kind",
      `${model.name} does not score ${target}. Choose from ${known.join(", ")}.`,
    );
  const asked = isTransposed(question)
    ? { ...question, bed: transposeImage(bed), where: transposeSpans(where) }
    : { ...question, where };
  const { patches } = architectureOf(model);
  return patches ? looksAtPatches(model, patches, asked, choose) : lookAtBed(model, asked, choose);
}

async function* lookAtBed(
  model: NetworkWeights,
  asked: Required<Question>,
  choose: ScoreChoice,
): AsyncGenerator<NetworkPass> {
  const { bed, phase, target, where } = asked;
  // The layers take only squares, so an oblong bed is mirrored further than the monitor mirrors it.
  const sidePx = Math.ceil(Math.max(bed.width, bed.height) / SIZE_STEP_PX) * SIZE_STEP_PX;
  const most = MAX_SIDE_PX[model.name] ?? Infinity;
  if (sidePx > most) {
    const problem = `${model.name} is explained on beds of up to ${most} pixels a side`;
    throw new InputError(
      "bed-too-large",
      `${problem}, and this is ${bed.width}×${bed.height}. Crop the frame.`,
    );
  }
  const image = new Float32Array(sidePx * sidePx);
  removeLighting(bed, fitLighting(bed), image, sidePx);

  const probe = await GradientProbe.open(model, target === "metal" ? "metal" : "defects", sidePx, choose);
  const { side, channels } = probe.head;
  const cellPx = sidePx / side;
  // The metal head has a channel for each pixel of a cell, and the defect head one for each phase and kind.
  const ofKind = defectChannel(phase, target as SurfaceDefect);
  const logitAt = (column: number, row: number): number =>
    (Math.floor(row / cellPx) * side + Math.floor(column / cellPx)) * channels +
    (target === "metal" ? (row % cellPx) * cellPx + (column % cellPx) : ofKind);
  const shares = new Float32Array(side * side * channels);
  visitPixels(where, (column, row) => (shares[logitAt(column, row)] = 1));
  const { logits, maps } = await probe.run(image, shares).finally(() => probe.close());

  let best = { logit: -Infinity, focus: [0, 0] as Point };
  visitPixels(where, (column, row) => {
    const logit = logits[logitAt(column, row)];
    if (logit > best.logit) best = { logit, focus: [column - PATCH_PX / 2, row - PATCH_PX / 2] };
  });
  yield { corner: [0, 0], sidePx, score: 1 / (1 + Math.exp(-best.logit)), focus: best.focus, maps };
}

async function* looksAtPatches(
  model: NetworkWeights,
  input: PatchInput,
  { bed, target, where }: Required<Question>,
  choose: ScoreChoice,
): AsyncGenerator<NetworkPass> {
  const columns = Math.ceil(bed.width / PATCH_PX);
  const patches = new Set<number>();
  visitPixels(where, (column, row) =>
    patches.add(Math.floor(row / PATCH_PX) * columns + Math.floor(column / PATCH_PX)),
  );
  const architecture = architectureOf(model);
  const { sidePx } = architecture.batch;
  const image = new Float32Array(imageChannels(architecture) * sidePx ** 2);
  const shares = Float32Array.from(PATCH_CLASSES, (label) => Number(label === target));
  const probe = await GradientProbe.open(model, "classes", sidePx, choose);
  try {
    for (const patch of patches) {
      const corner = patchCorner(bed, patch % columns, Math.floor(patch / columns));
      writePatch(aroundPatch(bed, corner, SURROUNDINGS_PX), input, image);
      const { logits, maps } = await probe.run(image, shares);
      const own = logits[shares.indexOf(1)];
      const score = 1 / logits.reduce((sum, logit) => sum + Math.exp(logit - own), 0);
      yield { corner, sidePx: PATCH_PX, score, focus: corner, maps };
    }
  } finally {
    await probe.close();
  }
}

function visitPixels(mask: Spans, visit: (column: number, row: number) => void): void {
  for (const run = new SpanReader(mask); run.next();)
    for (let column = run.start; column < run.end; column++) visit(column, run.row);
}
