import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { inspectFolder, PATCH_CLASSES } from "@bedtwin/monitor";
import { listLayerImages } from "@bedtwin/scene";
import { type Table, TWO_CLASS_COLUMNS, twoClassCells } from "../../packages/training/src/compare/tables.ts";
import { emptyConfusion, record } from "../../packages/training/src/confusion.ts";
import { masksOf, numberOf, ORNL_LABELS, POLITO_LABELS, TEARING } from "../scores/labels.ts";
import { outOf, shows } from "../scores/score.ts";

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
export async function realDefectTables(folder: string, models: readonly string[]): Promise<Table[]> {
  const frames = await labelledFrames(folder);
  const kinds = KINDS.filter((kind) => frames.some(({ labels }) => labels[kind]));
  const [pooled, byKind]: Table["rows"][] = [[], []];
  for (const model of models) {
    const all = emptyConfusion(["false", "true"]);
    const each = new Map<string, typeof all>(KINDS.map((kind) => [kind, emptyConfusion(all.labels)]));
    for (const { path, recoatAxis = "x", labels } of frames) {
      const [result] = (await inspectFolder(path, { phase: "recoat", bedMm: 250, recoatAxis, model })).frames;
      for (const [kind, isPresent] of Object.entries(labels))
        for (const confusion of [all, each.get(kind)!])
          record(confusion, `${isPresent}`, `${shows(result, kind)}`);
    }
    pooled.push([model, ...twoClassCells(all)]);
    const cells = kinds.map((kind) => {
      const [[clear, mistaken], [missed, found]] = each.get(kind)!.counts;
      return `${outOf(found, found + missed)}; ${outOf(mistaken, mistaken + clear)}`;
    });
    byKind.push([model, ...cells]);
  }
  return [
    {
      title: `Defects, by kind and frame: real, ${frames.length} frames`,
      columns: ["Model", ...TWO_CLASS_COLUMNS],
      rows: pooled,
    },
    {
      title: "The same by kind: frames found; frames falsely claimed",
      columns: ["Model", ...kinds],
      rows: byKind,
    },
  ];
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
