// Remakes the tables of docs/comparison.md, from every built-in model and the real frames in FOLDER/real.
// Usage: npm run comparison -- FOLDER
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compareModels, comparisonTables, type Table } from "@bedtwin/training";
import { markdownTable } from "../packages/training/src/train/markdown.ts";
import { confusionTable } from "../packages/training/src/train/model-card.ts";
import { campaignTable } from "./comparison/campaign.ts";
import { realDefectTables } from "./comparison/real-defects.ts";

const PAGE = "docs/comparison.md";
const TABLES = /(?<=<!-- tables -->\n).*(?=<!-- end of tables -->)/s;

const [shared] = process.argv.slice(2);
if (!shared) throw new Error("Usage: npm run comparison -- FOLDER");
const real = join(shared, "real");
const eos = (await readdir(join(real, "eos-m290"), { withFileTypes: true })).filter((entry) =>
  entry.isDirectory(),
);
const builds = eos.map(({ name }) => join(real, "eos-m290", name));
const { models } = await compareModels({ builds, onNote: console.error });
const ofDefects = models.filter(({ patches }) => patches);
const tables = [
  ...comparisonTables(models),
  ...(await realDefectTables(
    real,
    ofDefects.map(({ model }) => model),
  )),
  campaignTable(models.map(({ model }) => model)),
];

const section = ({ title, columns, rows }: Table): string =>
  `### ${title.replace(join(real, "/"), "real ")}\n\n${markdownTable(columns, rows)}`;
const matrices = ofDefects.map(({ model, patches }) => `\`${model}\`:\n\n${confusionTable(patches!)}`);
const text = [...tables.map(section), "### Confusion matrices of the patches", ...matrices].join("\n\n");
await writeFile(
  PAGE,
  (await readFile(PAGE, "utf8")).replace(TABLES, () => `\n${text}\n\n`),
);
