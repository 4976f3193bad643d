// Builds the start of each real part in FOLDER/geometry with a short feed, which the monitor must find in time.
// Usage: npx tsx scripts/check-real-parts.ts FOLDER [MODEL]
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runBuild } from "@bedtwin/validation";

const FAULT_LAYER = 12;
const MAX_DELAY_LAYERS = 2;

async function check(file: string, seed: number, store: string, model?: string): Promise<[boolean, string]> {
  const layers = FAULT_LAYER + MAX_DELAY_LAYERS;
  const faults = [{ kind: "short-feed", layers: [FAULT_LAYER, layers], dose: 0.6 }];
  const { truth, score, findings, unjudgedFrames } = await runBuild(
    { seed, parts: [{ file }], faults },
    { layers, store, model },
  );
  const { delayLayers } = score.events[truth.findIndex(({ kind }) => kind === "short-feed")];
  const early = findings.filter(({ layer }) => layer < FAULT_LAYER).map(({ kind }) => kind);
  const found = delayLayers === null ? "missed" : `found ${delayLayers} layers after it began`;
  const before = early.length > 0 ? `${early.length} (${[...new Set(early)].join(", ")})` : "none";
  return [
    delayLayers !== null && delayLayers <= MAX_DELAY_LAYERS && early.length === 0 && unjudgedFrames === 0,
    `short feed ${found}; findings before it: ${before}; frames not judged: ${unjudgedFrames}`,
  ];
}

const [shared, model] = process.argv.slice(2);
if (!shared) throw new Error("Usage: check-real-parts.ts FOLDER [MODEL]");
const folder = resolve(shared, "geometry");
const parts = (await readdir(folder)).filter((name) => name.startsWith("part-"));
if (parts.length === 0) throw new Error(`There are no part-* files in ${folder}.`);
const store = await mkdtemp(join(tmpdir(), "bedtwin-parts-"));
try {
  for (const [index, name] of parts.entries()) {
    const [passed, outcome] = await check(join(folder, name), index + 1, store, model);
    console.log(`${passed ? "ok  " : "FAIL"} ${name.padEnd(32)} ${outcome}`);
    if (!passed) process.exitCode = 1;
  }
} finally {
  await rm(store, { recursive: true });
}
