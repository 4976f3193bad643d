import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { inspectFolder, PATCH_CLASSES } from "@bedtwin/monitor";
import { listLayerImages } from "@bedtwin/scene";
import { emptyConfusion, ratesOf, record } from "../../packages/training/src/confusion.ts";
import { masksOf, numberOf, ORNL_LABELS, POLITO_LABELS, TEARING } from "../scores/labels.ts";
import { shows } from "../scores/score.ts";
import type { ComparisonRow } from "./comparison-row.ts";

const KINDS = PATCH_CLASSES.filter((label) => label !== "normal");
const CLEAN = Object.fromEntries(KINDS.map((kind) => [kind, false]));

/** The tearing build's frames differ little, and a classifier takes over a second for each. */
const EVERY = 6;

interface LabelledFrame {
  path: string;
  recoatAxis?: "y";
  /** Whether it shows each kind of which that is known. */
  labels: Record<string, boolean>;
}

/** Each labelled frame in the folder's `pblm`, `ornl` and `polito` is inspected alone, as if after a recoat. */
export async function realDefectRow(folder: string, models: readonly string[]): Promise<ComparisonRow> {
  const frames = await labelledFrames(folder);
  const byModel: ComparisonRow["byModel"] = {};
  for (const model of models) {
    const confusion = emptyConfusion(["false", "true"]);
    for (const { path, recoatAxis = "x", labels } of frames) {
      const [result] = (await inspectFolder(path, { phase: "recoat", bedMm: 250, recoatAxis, model })).frames;
      for (const [kind, isPresent] of Object.entries(labels))
        record(confusion, `${isPresent}`, `${shows(result, kind)}`);
    }
    byModel[model] = ratesOf(confusion, ["true"]).f1.toFixed(3);
  }
  return { measure: `Defects, F1: real, ${frames.length} frames`, byModel };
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
