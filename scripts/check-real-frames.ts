// Prints the table of docs/model.md: what `inspect` scores on the real frames in FOLDER/real, beside synthetic ones.
// Usage: npx tsx scripts/check-real-frames.ts FOLDER [MODEL]
import { existsSync } from "node:fs";
import { join } from "node:path";
import { scoreEos } from "./scores/eos.ts";
import { scoreOrnl } from "./scores/ornl.ts";
import { scorePblm } from "./scores/pblm.ts";
import { scorePolito } from "./scores/polito.ts";
import type { Score } from "./scores/score.ts";
import { scoreSynthetic } from "./scores/synthetic.ts";

const SETS = { "eos-m290": scoreEos, pblm: scorePblm, ornl: scoreOrnl, polito: scorePolito };

const [shared, model] = process.argv.slice(2);
if (!shared) throw new Error("Usage: check-real-frames.ts FOLDER [MODEL]");
const real: Score[] = [];
for (const [name, score] of Object.entries(SETS)) {
  const folder = join(shared, "real", name);
  if (existsSync(folder)) real.push(...(await score(folder, model)));
}
if (real.length === 0)
  throw new Error(`${join(shared, "real")} holds none of ${Object.keys(SETS).join(", ")}.`);

const line = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
line("Measure", "Synthetic", "Real set", "Real", "Target");
line("---", "---", "---", "---", "---");
for (const [measure, synthetic] of Object.entries(await scoreSynthetic(model))) {
  const scores = real.filter((score) => score.measure === measure);
  if (scores.length === 0) line(measure, synthetic, "", "", "");
  for (const [at, { set, figure, target }] of scores.entries()) {
    const aim = target ? `${target.text}: ${target.met ? "met" : "**missed**"}` : "";
    line(at === 0 ? measure : "", at === 0 ? synthetic : "", set, figure, aim);
  }
}
for (const { measure, set } of real.filter(({ regressed }) => regressed)) {
  console.error(`FAIL ${measure} on ${set} is below what the shipped model reaches.`);
  process.exitCode = 1;
}
