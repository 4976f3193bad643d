import type { Confusion } from "../confusion.ts";
import { teachingRows } from "./teach/old-against-new.ts";
import { isDataset } from "./dataset-frames.ts";
import type { ModelScores } from "./evaluate.ts";
import type { PatchScores } from "./held-out.ts";
import { markdownTable, nameOf } from "./markdown.ts";
import { NETWORKS } from "./networks/networks.ts";
import type { BuildScore } from "./own-builds.ts";
import type { TrainedModel } from "./train.ts";

export const LIMITS = `## Limits

- It expects the bed seen roughly from above, at 0.1 to 0.4 mm a pixel, with the recoater travelling along the rows.
- Unless it was taught from labels or reviews, it has seen only synthetic defects. Check it on frames from your own machine before you let it stop a build.
- It cannot see pores, cracks or anything else under the surface.
`;

/** What a model was made from and how it scores, in Markdown. */
export function modelCard(model: TrainedModel): string {
  const { file, network, parameters, bytes, steps, seed, loss, from, trainedOn, testedOn, heldOut } = model;
  const flags = `--network ${network} --steps ${steps} --seed ${seed} --loss ${loss}`;
  const synthetic = "synthetic frames from random machines, looks, parts and faults";
  const own = trainedOn.map((folder) =>
    isDataset(folder)
      ? `synthetic frames of the dataset ${nameOf(folder)}`
      : `real frames of ${nameOf(folder)}, labelled from their aligned reference layers`,
  );
  own.push(
    ...model.taughtFrom.map(
      ({ path, kind }) => `${kind} frames of ${nameOf(path)}, with parts and defects drawn on them`,
    ),
  );
  const facts = [
    ["Size", `${parameters} parameters, ${Math.round(bytes / 1000)} kB`],
    ["Started from", from === null ? "Random weights" : nameOf(from)],
    ["Data", own.length > 0 ? `Half ${own.join(", and ")}; half ${synthetic}` : `Only ${synthetic}`],
    ["Training", `\`${flags}\`, in ${Math.ceil(model.cpuMinutes)} min of one core`],
  ];
  return [
    `# Model card: ${nameOf(file)}`,
    NETWORKS[network].summary,
    markdownTable(["Fact", "Value"], facts),
    ...(testedOn.length > 0 ? onBuilds(testedOn) : []),
    ...model.comparisons.flatMap((comparison) => [
      `## On frames of ${nameOf(comparison.folder)} that it did not learn from`,
      markdownTable(["Measure", "Old", "New"], teachingRows(comparison)),
    ]),
    ...heldOutSection(heldOut),
    LIMITS,
  ].join("\n\n");
}

export function heldOutSection(scores: ModelScores | PatchScores): string[] {
  return "patches" in scores ? onPatches(scores) : onFrames(scores);
}

function confusionTable({ labels, counts }: Confusion): string {
  return markdownTable(
    ["True class, taken for", ...labels],
    labels.map((label, at) => [label, ...counts[at]]),
  );
}

function onBuilds(builds: BuildScore[]): string[] {
  const rows = builds.map(({ folder, frames, before, after }) => [
    nameOf(folder),
    frames,
    before?.toFixed(3) ?? "",
    after.toFixed(3),
  ]);
  return [
    "## On real builds that it did not learn from",
    "Melted metal against the aligned reference layers, as intersection over union.",
    markdownTable(["Build", "Frames", "Before", "After"], rows),
  ];
}

function onPatches({ patches, accuracy, confusion }: PatchScores): string[] {
  return [
    `## On ${patches} synthetic patches that it has not seen`,
    `It gives ${(100 * accuracy).toFixed(1)}% their true class.`,
    confusionTable(confusion),
  ];
}

function onFrames({ frames, metalIou, defects }: ModelScores): string[] {
  const rows = Object.entries(defects).map(([kind, { visible, found, clean, mistaken }]) => [
    kind,
    `${found} of ${visible}`,
    `${mistaken} of ${clean}`,
  ]);
  const ofDefects = [
    "A visible defect is found if one of its cells scores 0.5, and a frame without that kind is mistaken if any cell\n" +
      "scores 0.8. The monitor's rules of size remove many such mistakes.",
    markdownTable(["Defect", "Frames found", "Frames mistaken"], rows),
  ];
  return [
    `## On ${frames} synthetic frames that it has not seen`,
    `Melted metal has an intersection over union of ${metalIou.toFixed(3)}.`,
    ...(rows.length > 0 ? ofDefects : []),
  ];
}
