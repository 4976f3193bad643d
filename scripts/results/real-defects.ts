import { readdir } from "node:fs/promises";
import { join } from "node:path";
import {
  inspectFolder,
  loadSegmenter,
  PATCH_CLASSES,
  type Segmentation,
  type Segmenter,
} from "@bedtwin/monitor";
import { listLayerImages, type SurfaceDefect } from "@bedtwin/scene";
import { scoresOf } from "../../packages/monitor/src/segment/segmenter.ts";
import { masksOf, numberOf, ORNL_LABELS, POLITO_LABELS, TEARING } from "../scores/labels.ts";
import type { ComparisonRow } from "./comparison-row.ts";
import { crossValidatedF1, type ScoredFrame } from "./tuned-f1.ts";

const KINDS = PATCH_CLASSES.filter((label) => label !== "normal");
const CLEAN = Object.fromEntries(KINDS.map((kind) => [kind, false]));

/** The tearing build's frames differ little, and a classifier takes over a second for each. */
const EVERY = 12;

interface LabelledFrame {
  path: string;
  recoatAxis?: "x" | "y";
  /** Whether it shows each kind of which that is known. */
  labels: Record<string, boolean>;
}

/**
 * Each labelled frame in the folder's `pblm`, `ornl` and `polito` is scored alone, as if after a recoat. No model's own
 * rules are used: all get the same one, tuned alike.
 */
export async function realDefectRow(folder: string, models: readonly string[]): Promise<ComparisonRow> {
  const frames = await labelledFrames(folder);
  const byModel: ComparisonRow["byModel"] = {};
  for (const name of models) {
    const scored: ScoredFrame[] = [];
    for (const frame of frames) {
      const seen = await segmentationOf(frame, await loadSegmenter(name));
      for (const [kind, isPresent] of Object.entries(frame.labels))
        scored.push({
          kind,
          isPresent,
          scores: scoresOf(kind as SurfaceDefect, seen),
          cellPx: seen.cells.cellPx,
        });
    }
    byModel[name] = crossValidatedF1(scored).toFixed(3);
  }
  return { measure: `Defects, F1: real, ${frames.length} frames`, byModel };
}

/** What a model makes of the frame as `inspect` shows it. */
async function segmentationOf(
  { path, recoatAxis = "x" }: LabelledFrame,
  segmenter: Segmenter,
): Promise<Segmentation> {
  let seen!: Segmentation;
  const model: Segmenter = {
    name: segmenter.name,
    only: segmenter.only,
    segment: async (...frame) => (seen = await segmenter.segment(...frame)),
  };
  await inspectFolder(path, { phase: "recoat", bedMm: 250, recoatAxis, model });
  return seen;
}

async function labelledFrames(folder: string): Promise<LabelledFrame[]> {
  const list = (...names: string[]): ReturnType<typeof listLayerImages> =>
    listLayerImages(join(folder, ...names));
  const pblm = (frames: { path: string }[], labels: LabelledFrame["labels"]): LabelledFrame[] =>
    frames.map(({ path }) => ({ path, recoatAxis: "y", labels }));
  const tearing = await list("pblm", "deformation-with-scratch");
  const streaked = tearing.filter((frame) => numberOf(frame) >= TEARING.firstStreak);
  const masks = await readdir(join(folder, "polito", "masks"));
  return [
    ...pblm(
      [
        ...(await list("pblm", "no-defect")),
        ...tearing.filter((frame) => numberOf(frame) <= TEARING.lastClean),
      ],
      CLEAN,
    ),
    ...pblm(
      streaked.filter((_, at) => at % EVERY === 0),
      { streak: true },
    ),
    ...pblm(await list("pblm", "plate-showing"), { "short-feed": true }),
    ...(await list("ornl", "after-recoat")).map(({ path, file }) => {
      const known = Object.entries(ORNL_LABELS).map(([kind, numbers]) => [
        kind,
        numbers.includes(numberOf({ file })),
      ]);
      // Only short feed was looked for in every frame.
      return {
        path,
        labels: Object.fromEntries(known.filter(([kind, isPresent]) => isPresent || kind === "short-feed")),
      };
    }),
    ...(await list("polito", "defects")).map(({ path, file }) => {
      const known = Object.entries(POLITO_LABELS).map(([kind, label]) => [
        kind,
        masksOf(masks, file, label).length > 0,
      ]);
      return { path, labels: Object.fromEntries(known) };
    }),
    ...(await list("polito", "no-defects")).map(({ path }) => ({ path, labels: CLEAN })),
  ];
}
