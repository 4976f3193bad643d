// Measures the tables of docs/results.md again, which takes over an hour. FOLDER/real holds the published frames.
// Usage: npm run results -- FOLDER [real-frames] [left-out] [usefulness] [teaching] [campaign] [comparison] [speed]
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { campaignTable } from "./results/campaign.ts";
import { comparisonTable } from "./results/comparison.ts";
import { speedTable } from "./results/speed.ts";
import { stdoutOf } from "./results/stdout-of.ts";

const PAGE = "docs/results.md";

const [folder, ...chosen] = process.argv.slice(2);
const TABLES: Record<string, () => string | Promise<string>> = {
  "real-frames": () => stdoutOf("--import", "tsx", "scripts/check-real-frames.ts", folder),
  "left-out": () => stdoutOf("--import", "tsx", "scripts/leave-one-out.ts"),
  usefulness: () => stdoutOf("--import", "tsx", "scripts/usefulness/compare.ts", folder),
  teaching: () => stdoutOf("--import", "tsx", "scripts/score-teaching.ts", folder),
  campaign: campaignTable,
  comparison: () => comparisonTable(join(folder, "real")),
  speed: speedTable,
};
if (!folder || chosen.some((name) => !TABLES[name]))
  throw new Error(`Usage: npm run results -- FOLDER [${Object.keys(TABLES).join("] [")}]`);

for (const name of chosen.length > 0 ? chosen : Object.keys(TABLES)) {
  const text = `\n**Measured with release ${manifest.version}.**\n\n${await TABLES[name]()}\n\n`;
  const between = new RegExp(`(?<=<!-- ${name} -->\n).*(?=<!-- end of ${name} -->)`, "s");
  await writeFile(
    PAGE,
    (await readFile(PAGE, "utf8")).replace(between, () => text),
  );
}
