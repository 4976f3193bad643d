import { sumBy } from "@bedtwin/scene";
import { cardOf } from "./card.ts";
import { contactSheet, type ContactSheetTile } from "./contact-sheet.ts";
import { chooseTiles } from "./contact-sheet-picker.ts";
import { type Destination, type SampleRecord, writePieces } from "./formats/format.ts";
import { loadFormats } from "./formats/formats.ts";
import { recipeText } from "./recipe.ts";
import { DatasetStatistics } from "./statistics.ts";
import type { DatasetSpec, TaskResult } from "./write-task.ts";

export type DatasetCounts = Pick<DatasetStatistics, "splits" | "classes">;

/** Writes what spans all the tasks: the index, each format's own, the contact sheet, the recipe and the card. */
export async function mergeTasks(
  { recipe, allotment, formats, tasks }: DatasetSpec,
  results: Iterable<TaskResult>,
  out: Destination,
  version: string,
): Promise<DatasetCounts> {
  const tally = new DatasetStatistics();
  const tiles: ContactSheetTile[] = [];
  function* linesByTask(): Generator<string> {
    for (const result of results) {
      tiles.push(...result.tiles);
      for (const [record] of result.samples) tally.add(record);
      yield result.samples.map(([record]) => `${JSON.stringify(record)}\n`).join("");
    }
  }
  await writePieces(out, "samples.jsonl", linesByTask());

  const loaded = await loadFormats(formats);
  for (const [at, format] of loaded.entries()) {
    const entries = {
      *[Symbol.iterator](): Iterator<[SampleRecord, unknown]> {
        for (const { samples } of results) for (const [record, kept] of samples) yield [record, kept[at]];
      },
    };
    await format.merge?.(entries, out);
  }

  const count = sumBy(tasks, ({ samples }) => samples);
  await out.write("contact-sheet.jpg", await contactSheet(chooseTiles(tiles)));
  await out.write("recipe.yaml", recipeText(recipe));
  await out.write(
    "README.md",
    cardOf({ version, count, seed: allotment.seed, formatNames: formats, formats: loaded, recipe, tally }),
  );
  return { splits: tally.splits, classes: tally.classes };
}
