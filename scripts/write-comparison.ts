// Remakes the comparison in docs/results.md, from every built-in model and the real frames in FOLDER/real.
// Usage: npm run comparison -- FOLDER
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compareModels, comparisonTables } from "@bedtwin/training";
import manifest from "../package.json" with { type: "json" };
import { campaignRow } from "./comparison/campaign.ts";
import { realDefectRow } from "./comparison/real-defects.ts";
import type { ComparisonRow } from "./comparison/row.ts";
import { table } from "./reference/markdown.ts";

const PAGE = "docs/results.md";
const SECTION = /(?<=<!-- comparison -->\n).*(?=<!-- end of comparison -->)/s;

const [shared] = process.argv.slice(2);
if (!shared) throw new Error("Usage: npm run comparison -- FOLDER");
const real = join(shared, "real");
const eos = (await readdir(join(real, "eos-m290"), { withFileTypes: true })).filter((entry) =>
  entry.isDirectory(),
);
const builds = eos.map(({ name }) => join(real, "eos-m290", name));
const { models } = await compareModels({ builds, onNote: console.error });
const names = models.map(({ model }) => model);

/** One column of each of `compare`'s tables whose title starts so, under a shorter title. */
function rowsOf(start: string, column: string, shorter: string): ComparisonRow[] {
  return comparisonTables(models)
    .filter(({ title }) => title.startsWith(start))
    .map(({ title, columns, rows }) => ({
      measure: title.replace(start, shorter).replace(join(real, "/"), "real "),
      byModel: Object.fromEntries(rows.map((cells) => [cells[0], cells[columns.indexOf(column)]])),
    }));
}

const rows = [
  ...rowsOf("Melted metal, by pixel", "IoU", "Metal, IoU"),
  ...rowsOf("Six classes, by patch", "F1", "Patches, F1"),
  await realDefectRow(
    real,
    models.filter(({ patches }) => patches).map(({ model }) => model),
  ),
  campaignRow(names),
  ...rowsOf("Size, and time", "CPU ms", "CPU ms"),
].map(({ measure, byModel }) => [measure, ...names.map((name) => String(byModel[name] ?? ""))]);
const text = `\nMeasured with release ${manifest.version}.\n\n${table(["Measure", ...names], rows)}\n\n`;
await writeFile(
  PAGE,
  (await readFile(PAGE, "utf8")).replace(SECTION, () => text),
);
