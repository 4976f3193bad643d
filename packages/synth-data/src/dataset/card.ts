import type { Format } from "./formats/format.ts";
import type { FormatName } from "./formats/formats.ts";
import { type Recipe, recipeText } from "./recipe.ts";
import type { Split } from "./recipe-schema.ts";
import { CLASSES, IGNORE, type ObjectClass } from "./sample.ts";
import { SIZE_BINS_MM, type DatasetStatistics } from "./statistics.ts";

export interface CardFacts {
  version: string;
  count: number;
  seed: number;
  formatNames: FormatName[];
  formats: Format<unknown>[];
  recipe: Recipe;
  tally: DatasetStatistics;
}

type Cell = string | number;

/** The dataset's README, in Markdown. */
export function cardOf({ version, count, seed, formatNames, formats, recipe, tally }: CardFacts): string {
  const splits = Object.keys(tally.splits) as Split[];
  const classes = Object.entries(tally.classes);
  const layout = {
    "samples.jsonl":
      "A line for each sample: its file, build, seed, layer and phase, and each object's box, size and cause",
    ...(formats.some(({ packed }) => !packed) && {
      "images/SPLIT/NAME.png": "The frames, in 8-bit grey",
    }),
    ...Object.fromEntries(formats.flatMap((format) => Object.entries(format.layout))),
    "job/": "What lets an interrupted run resume. Training does not need it",
  };
  const bins = [0, ...SIZE_BINS_MM].map((from, at) =>
    at < SIZE_BINS_MM.length ? `${from}–${SIZE_BINS_MM[at]}` : `${from}+`,
  );
  return `# Synthetic powder-bed frames

**Every frame here is synthetic.** bedtwin ${version} simulated the builds, drew the frames and read the labels off the
simulation. A score on them does not predict a score on a real machine, so test on real frames too.

![Some samples, with their labels outlined](contact-sheet.jpg)

## Splits

No build is in two splits. ${sharedBySplits(recipe)}

${table(
  ["Split", "Builds", "Samples", "With no defect"],
  Object.entries(tally.splits).map(([split, { builds, samples, healthy }]) => [
    split,
    builds,
    samples,
    healthy,
  ]),
)}

## Classes

Class 0 is the background: powder, and the chamber round it. ${IGNORE} marks pixels to ignore: a defect that is too faint
to see, or a bed that is hidden. YOLO's ids are one less than these. Streaks run along the recoater's stroke and hopping
across it, so augment by flips and not by quarter turns.

${table(
  ["Class", "Id", ...splits.map((split) => `Samples in ${split}`), "Objects", "Share of pixels", "Too faint"],
  classes.map(([name, { samples, objects, pixels, ignored }]) => [
    name,
    CLASSES.indexOf(name as ObjectClass),
    ...splits.map((split) => samples[split] ?? 0),
    objects,
    `${((100 * pixels) / tally.pixels).toFixed(2)}%`,
    ignored,
  ]),
)}

## Sizes

A histogram for each class of how many millimetres across its visible objects are: a streak's width, a lump's diameter.

${table(
  ["Class", ...bins],
  classes.map(([name, { sizes }]) => [name, ...sizes]),
)}

## Files

${table(
  ["Path", "Holds"],
  Object.entries(layout).map(([path, holds]) => [`\`${path}\``, holds]),
)}

## Recipe

This command makes the same bytes again. Any files that the recipe names must lie beside it as they did then.

    bedtwin dataset --recipe recipe.yaml --count ${count} --seed ${seed} --format ${formatNames.join()} --out FOLDER

\`recipe.yaml\` is:

${recipeText(recipe).trimEnd().replaceAll(/^/gm, "    ")}
`;
}

function sharedBySplits({ scenarios, machines, partFiles }: Recipe): string {
  const shared = [
    (scenarios.length > 0 || partFiles.length > 0) && "parts",
    (scenarios.length > 0 || machines.some((machine) => machine !== "random")) && "machines",
    scenarios.some(({ background }) => background) && "real frames of powder that they are drawn into",
  ].filter(Boolean);
  if (shared.length === 0) return "Each has a machine and parts of its own.";
  return `They do share the ${shared.join(", and the ")}, so no split tests on unseen ones.`;
}

function table(titles: string[], rows: Cell[][]): string {
  const rule = titles.map((_, column) => (/^[\d.%]+$/.test(String(rows[0][column])) ? "--:" : "---"));
  return [titles, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
