// Prints a table of docs/results.md: what `inspect` scores on the real frames in FOLDER/real. It fails if a figure is
// worse than the one in scores/recorded.json, which --record writes.
// Usage: npx tsx scripts/check-real-frames.ts FOLDER [--model MODEL] [--without MACHINE]... [--record]
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadSegmenter } from "@bedtwin/monitor";
import { scoreEos } from "./scores/eos.ts";
import { type MachineName, MACHINES } from "./scores/labels.ts";
import { metalMasks, scoreFilledParts, scoreOrnlEosMasks } from "./scores/masks.ts";
import { reaches, type Score } from "./scores/score.ts";
import { scoreBuilds, scoreVerdicts } from "./scores/verdicts.ts";

const RECORDED = new URL("scores/recorded.json", import.meta.url);

/** Processors round differently, which moves an IoU by less than this. */
const ROUNDING = 0.002;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string" },
    without: { type: "string", multiple: true },
    record: { type: "boolean" },
  },
});
if (positionals.length !== 1)
  throw new Error("Usage: check-real-frames.ts FOLDER [--model MODEL] [--without MACHINE]... [--record]");
const real = join(positionals[0], "real");
const model = await loadSegmenter(values.model);
const machines = (Object.keys(MACHINES) as MachineName[]).filter((name) => !values.without?.includes(name));
const scores = [
  ...(await scoreVerdicts(real, machines, model)),
  ...(await scoreBuilds(real, model)),
  ...(await scoreEos(real, (frames) => metalMasks(frames, "eos-m290", model))),
  await scoreOrnlEosMasks(real, model),
  await scoreOrnlEosMasks(real, model, true),
  await scoreFilledParts(real, model),
];

const keyOf = ({ measure, set }: Score): string => `${measure}: ${set}`;
const short = (value: number): number => Number(value.toFixed(3));
console.log("| Measure | Set | Figure | Target |\n| --- | --- | --- | --- |");
for (const score of scores) {
  const { measure, set, value, figure = short(value), target } = score;
  console.log(
    `| ${measure} | ${set} | ${figure} | ${short(target)}: ${reaches(score, target) ? "met" : "**missed**"} |`,
  );
}
if (values.record) {
  const figures = Object.fromEntries(scores.map((score) => [keyOf(score), short(score.value)]));
  await writeFile(RECORDED, `${JSON.stringify(figures, null, 2)}\n`);
}
const recorded: Record<string, number> = JSON.parse(await readFile(RECORDED, "utf8"));
for (const score of scores) {
  const was = recorded[keyOf(score)];
  if (was === undefined || reaches(score, score.lessIsBetter ? was : was - ROUNDING)) continue;
  console.error(`FAIL ${keyOf(score)} is ${short(score.value)}, and was ${was}.`);
  process.exitCode = 1;
}
