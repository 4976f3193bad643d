import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { compareModels, comparisonTables } from "@bedtwin/training";
import { table } from "../reference/markdown.ts";
import { MACHINES } from "../scores/labels.ts";
import { campaignRow } from "./campaign.ts";
import type { ComparisonRow } from "./comparison-row.ts";
import { realDefectRow } from "./real-defects.ts";

/** Every built-in model, on synthetic builds and on the frames in `real`. */
export async function comparisonTable(real: string): Promise<string> {
  const eos = await readdir(join(real, "eos-m290"), { withFileTypes: true });
  const builds = eos.filter((entry) => entry.isDirectory()).map(({ name }) => join(real, "eos-m290", name));
  const { models } = await compareModels({ ...MACHINES["eos-m290"], builds, onNote: console.error });
  const names = models.map(({ model }) => model);
  const ofDefects = models.filter(({ patches }) => patches).map(({ model }) => model);

  /** One column of each of `compare`'s tables whose title starts so, under a shorter title. */
  const rowsOf = (start: string, column: string, shorter: string): ComparisonRow[] =>
    comparisonTables(models)
      .filter(({ title }) => title.startsWith(start))
      .map(({ title, columns, rows }) => ({
        measure: title.replace(start, shorter).replace(join(real, "/"), "real "),
        byModel: Object.fromEntries(rows.map((cells) => [cells[0], cells[columns.indexOf(column)]])),
      }));

  const rows = [
    ...rowsOf("Melted metal, by pixel", "IoU", "Metal, IoU"),
    ...rowsOf("Six classes, by patch", "F1", "Patches, F1"),
    await realDefectRow(real, ofDefects),
    campaignRow(names),
    ...rowsOf("Size, and time", "CPU ms", "CPU ms"),
  ];
  return table(
    ["Measure", ...names],
    rows.map(({ measure, byModel }) => [measure, ...names.map((name) => String(byModel[name] ?? ""))]),
  );
}
