// Prints figures for docs/results.md: a torchvision model that has seen only `bedtwin dataset`, on real EOS frames.
// Usage, after `npm run build`: npx tsx scripts/usefulness/compare.ts FOLDER [STEPS]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { loadSegmenter } from "@bedtwin/monitor";
import { type Spans, listLayerImages, readReferenceImage } from "@bedtwin/scene";
import { condaProgram } from "../conda.ts";
import { scoreEos } from "../scores/eos.ts";
import { metalMasks } from "../scores/masks.ts";

const SAMPLES = 800;

const [shared, steps = "1500"] = process.argv.slice(2);
if (!shared) throw new Error("Usage: compare.ts FOLDER [STEPS]");
const eos = join(shared, "real", "eos-m290");
const frames = readdirSync(eos, { recursive: true, encoding: "utf8" })
  .filter((path) => /frames.[^.]+\.png$/.test(path))
  .map((path) => join(eos, path));

const work = mkdtempSync(join(tmpdir(), "bedtwin-usefulness-"));
const [recipe, data, masks] = ["recipe.yaml", "data", "masks"].map((name) => join(work, name));
try {
  writeFileSync(recipe, "phases: [exposure]\n");
  const cli = join(import.meta.dirname, "../../dist/cli.js");
  run(process.execPath, cli, "dataset", `--count=${SAMPLES}`, `--recipe=${recipe}`, `--out=${data}`);
  mkdirSync(masks);
  run(condaProgram("torch"), join(import.meta.dirname, "train.py"), data, steps, masks, ...frames);

  const model = await loadSegmenter();
  const theirs = await scoreEos(join(shared, "real"), masksOf);
  const ours = await scoreEos(join(shared, "real"), (folder) => metalMasks(folder, "eos-m290", model));
  console.log("| Set | torchvision's FCN | The shipped model |\n| --- | --- | --- |");
  for (const [at, { set, figure }] of ours.entries())
    console.log(`| ${set} | ${theirs[at].value.toFixed(3)} | ${figure} |`);
} finally {
  rmSync(work, { recursive: true });
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ["ignore", 2, 2] });
}

async function masksOf(folder: string): Promise<Spans[]> {
  const paths = (await listLayerImages(folder)).map(({ file }) => join(masks, `${parse(file).name}.png`));
  return Promise.all(paths.map(async (path) => (await readReferenceImage(path)).spans));
}
