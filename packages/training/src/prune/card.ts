import { basename } from "node:path";
import { FRAME_PX } from "../train/frame-time.ts";
import { type Cell, markdownTable, nameOf } from "../train/markdown.ts";
import { heldOutSection, LIMITS } from "../train/model-card.ts";
import { NETWORKS } from "../train/networks/networks.ts";
import { accuracyName, accuracyOf } from "./curves.ts";
import type { PrunedModel, PruningRound } from "./prune.ts";

/** What a pruned model was made from and how each round scored, in Markdown. */
export function pruningCard(model: PrunedModel): string {
  const { file, curves, from, network, steps, int8, kept } = model;
  const flags = `--percent ${kept.percent} --steps ${steps}${int8 ? " --int8" : ""}`;
  return [
    `# Model card: ${nameOf(file)}`,
    NETWORKS[network].summary,
    `It was pruned from ${nameOf(from)} with \`${flags}\`. Times are for a frame of ${FRAME_PX}², summed over the cores.`,
    markdownTable(...pruningTable(model)),
    `![Accuracy, size and time against the share pruned](<${encodeURIComponent(basename(curves))}>)`,
    ...heldOutSection(kept.heldOut),
    LIMITS,
  ].join("\n\n");
}

export function pruningTable({ rounds, kept, int8 }: PrunedModel): [titles: string[], rows: Cell[][]] {
  const cellsOf = (round: PruningRound): Cell[] => [
    accuracyOf(round).toFixed(3),
    round.parameters,
    Math.round(round.bytes / 1000),
    round.frameCpuMs.toFixed(1),
  ];
  const rows = rounds.map((round) => [`${round.percent}%`, ...cellsOf(round)]);
  if (int8) rows.push([`${kept.percent}%, int8`, ...cellsOf(kept)]);
  return [["Pruned", accuracyName(kept), "Parameters", "kB", "CPU ms"], rows];
}
