// Prints a table of docs/results.md: what a torchvision model that has seen only `bedtwin dataset` scores on real frames.
// Usage, after `npm run build`: npx tsx scripts/usefulness/compare.ts FOLDER [metal] [defects] [--steps N] [--cli FILE]
// With --cli, another release's dist/cli.js writes the dataset.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { type GreyImage, listLayerImages, readGreyImage, type Spans, toSpans } from "@bedtwin/scene";
import sharp from "sharp";
import { condaProgram } from "../conda.ts";
import { table } from "../reference/markdown.ts";
import { scoreEos } from "../scores/eos.ts";
import { labelledFrames, MACHINES } from "../scores/labels.ts";

const SAMPLES = 800;
const STEPS = { metal: 1500, defects: 2000 };
const MM_PER_PX = 1 / 3;

/** The sets that have several faulty frames and several sound ones. */
const MIXED = ["pblm", "polito", "ornl-eos", "ornl"] as const;

const {
  values: { steps, cli },
  positionals: [shared, ...targets],
} = parseArgs({
  allowPositionals: true,
  options: {
    steps: { type: "string" },
    cli: { type: "string", default: join(import.meta.dirname, "../../dist/cli.js") },
  },
});
if (!shared) throw new Error("Usage: compare.ts FOLDER [metal] [defects] [--steps N] [--cli FILE]");
const real = join(shared, "real");
const work = mkdtempSync(join(tmpdir(), "bedtwin-usefulness-"));
try {
  const isAsked = (target: string): boolean => targets.length === 0 || targets.includes(target);
  const rows = [
    ...(isAsked("metal") ? await metalRows() : []),
    ...(isAsked("defects") ? await defectRows() : []),
  ];
  console.log(table(["Measure", "Set", "Figure"], rows));
} finally {
  rmSync(work, { recursive: true });
}

async function metalRows(): Promise<string[][]> {
  const eos = join(real, "eos-m290");
  const frames = readdirSync(eos, { recursive: true, encoding: "utf8" })
    .filter((path) => /frames.[^.]+\.png$/.test(path))
    .map((path) => join(eos, path));
  const chancesIn = train("metal", "phases: [exposure]", frames);
  const maskOf = async (frame: string): Promise<Spans> => {
    const { data, width } = await chancesIn(frame);
    return toSpans(
      data.map((chance) => +(chance > 127)),
      width,
    );
  };
  const scores = await scoreEos(real, async (folder) =>
    Promise.all((await listLayerImages(folder)).map(({ path }) => maskOf(path))),
  );
  return scores.map(({ measure, set, value }) => [measure, set, value.toFixed(3)]);
}

/** A frame's score is the sum of its pixels' probabilities, so what is marked in all of a machine's frames does not count. */
async function defectRows(): Promise<string[][]> {
  const frames: { machine: string; isFaulty: boolean; path: string }[] = [];
  for (const machine of MIXED) {
    for (const { path: original, isFaulty } of await labelledFrames(real, machine)) {
      const path = join(work, `${frames.length}.png`);
      await sharp(original)
        .resize(Math.round(MACHINES[machine].bedMm / MM_PER_PX))
        .toFile(path);
      frames.push({ machine, isFaulty, path });
    }
  }
  const chancesIn = train(
    "defects",
    "phases: [recoat, exposure]",
    frames.map(({ path }) => path),
  );
  const scored = await Promise.all(
    frames.map(async (frame) => ({
      ...frame,
      area: (await chancesIn(frame.path)).data.reduce((sum, each) => sum + each),
    })),
  );
  return [...MIXED.map((machine) => [machine]), MIXED].map((machines) => {
    const pairs = scored
      .filter(({ machine, isFaulty }) => isFaulty && machines.some((each) => each === machine))
      .flatMap((faulty) =>
        scored
          .filter(({ machine, isFaulty }) => !isFaulty && machine === faulty.machine)
          .map((sound) => (Math.sign(faulty.area - sound.area) + 1) / 2),
      );
    const auc = pairs.reduce((sum, each) => sum + each) / pairs.length;
    return [
      "Faulty against sound frames, AUC",
      machines.length > 1 ? "all four" : machines[0],
      auc.toFixed(3),
    ];
  });
}

/** Gives the probabilities, from 0 to 255, in any of these frames. */
function train(
  target: keyof typeof STEPS,
  recipeText: string,
  frames: string[],
): (frame: string) => Promise<GreyImage> {
  const [recipe, data, masks] = ["recipe.yaml", "data", "masks"].map((name) =>
    join(work, `${target}-${name}`),
  );
  writeFileSync(recipe, recipeText);
  run(process.execPath, cli, "dataset", `--count=${SAMPLES}`, `--recipe=${recipe}`, `--out=${data}`);
  mkdirSync(masks);
  run(
    condaProgram("torch"),
    join(import.meta.dirname, "train.py"),
    target,
    data,
    steps ?? `${STEPS[target]}`,
    masks,
    ...frames,
  );
  return (frame) => readGreyImage(join(masks, `${parse(frame).name}.png`));
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ["ignore", 2, 2] });
}
