import { basename } from "node:path";
import { NETWORKS } from "./networks/networks.ts";
import type { TrainedModel } from "./train.ts";

/** What a model was made from and how it scores, in Markdown. */
export function modelCard(model: TrainedModel): string {
  const { file, network, parameters, bytes, steps, seed, loss, from, trainedOn, testedOn, heldOut } = model;
  const flags = `--network ${network} --steps ${steps} --seed ${seed} --loss ${loss}`;
  const synthetic = "synthetic frames from random machines, looks, parts and faults";
  const real = `real frames of ${trainedOn.map(nameOf).join(", ")}, labelled from their aligned reference layers`;
  const builds = testedOn.map(({ folder, frames, before, after }) =>
    row(nameOf(folder), frames, before?.toFixed(3) ?? "", after.toFixed(3)),
  );
  const defects = Object.entries(heldOut.defects).map(([kind, { visible, found, clean, mistaken }]) =>
    row(kind, `${found} of ${visible}`, `${mistaken} of ${clean}`),
  );
  return [
    `# Model card: ${nameOf(file)}`,
    "",
    NETWORKS[network].summary,
    "",
    row("Fact", "Value"),
    row("---", "---"),
    row("Size", `${parameters} parameters, ${Math.round(bytes / 1000)} kB`),
    row("Started from", from === null ? "Random weights" : nameOf(from)),
    row("Data", trainedOn.length > 0 ? `Half ${real}; half ${synthetic}` : `Only ${synthetic}`),
    row("Training", `\`${flags}\`, in ${Math.ceil(model.cpuMinutes)} min of one core`),
    "",
    ...(builds.length === 0
      ? []
      : [
          "## On real builds that it did not learn from",
          "",
          "Melted metal against the aligned reference layers, as intersection over union.",
          "",
          row("Build", "Frames", "Before", "After"),
          row("---", "---", "---", "---"),
          ...builds,
          "",
        ]),
    `## On ${heldOut.frames} synthetic frames that it has not seen`,
    "",
    `Melted metal has an intersection over union of ${heldOut.metalIou.toFixed(3)}.`,
    "",
    ...(defects.length === 0
      ? []
      : [
          "A visible defect is found if one of its cells scores 0.5, and a frame without that kind is mistaken if any cell",
          "scores 0.8. The monitor's rules of size remove many such mistakes.",
          "",
          row("Defect", "Frames found", "Frames mistaken"),
          row("---", "---", "---"),
          ...defects,
          "",
        ]),
    "## Limits",
    "",
    "- It expects the bed seen roughly from above, at 0.1 to 0.4 mm a pixel, with the recoater travelling along the rows.",
    "- It has seen only synthetic defects. Check it on frames from your own machine before you let it stop a build.",
    "- It cannot see pores, cracks or anything else under the surface.",
    "",
  ].join("\n");
}

function row(...cells: (string | number)[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** A card travels with its model, so it names no folder above a file. */
function nameOf(path: string): string {
  return basename(path)
    .replaceAll(/[\\`*_[\]<>|&]/g, "\\$&")
    .replaceAll(/\s+/g, " ");
}
