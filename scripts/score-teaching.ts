// Prints what teaching gains on the real frames in FOLDER/real, always on frames that were not taught.
// Usage: npx tsx scripts/score-teaching.ts FOLDER [healthy:SET | corrected:SET]... [--from MODEL] [--steps N] [--seed N]
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { loadSegmenter } from "@bedtwin/monitor";
import { sumBy } from "@bedtwin/scene";
import { trainModel } from "@bedtwin/training";
import { type MachineName, MACHINES } from "./scores/labels.ts";
import { outOf } from "./scores/score.ts";
import { judgeFrames, type JudgedFrame, TEACHING_WAYS, framesOf } from "./scores/teaching.ts";

const USUAL = [
  "healthy:polito",
  "healthy:ornl-eos",
  "healthy:eos-m290",
  "corrected:polito",
  "corrected:ornl-eos",
  "corrected:pblm",
];

const {
  values,
  positionals: [folder, ...asked],
} = parseArgs({
  allowPositionals: true,
  options: { from: { type: "string" }, steps: { type: "string" }, seed: { type: "string" } },
});
if (!folder)
  throw new Error(
    "Usage: score-teaching.ts FOLDER [healthy:SET | corrected:SET]... [--from MODEL] [--steps N] [--seed N]",
  );
const real = join(folder, "real");
const [steps, seed] = [values.steps, values.seed].map((typed) =>
  typed === undefined ? undefined : Number(typed),
);
const old = await loadSegmenter(values.from);
const judgedByOld = new Map<MachineName, JudgedFrame[]>();

const falseFindings = (frames: JudgedFrame[]): number =>
  sumBy(frames, ({ isFaulty, defects }) => (isFaulty ? 0 : defects.length));
const errors = (frames: JudgedFrame[]): number => frames.filter(({ isRight }) => !isRight).length;
const caught = (frames: JudgedFrame[]): number =>
  frames.filter(({ isFaulty, isRight }) => isFaulty && isRight).length;

console.log(
  "| Taught from | Set | Frames taught, tested | False findings | Faulty frames caught | Frames misjudged | Drawn defects found | CPU s | Target |",
);
console.log(`${"| --- ".repeat(9)}|`);
for (const name of asked.length > 0 ? asked : USUAL) {
  const [way, machine] = name.split(":") as [keyof typeof TEACHING_WAYS, MachineName];
  if (!TEACHING_WAYS[way] || !MACHINES[machine])
    throw new Error(`${name} is none of ${USUAL.join(", ")}, or the like.`);
  if (!judgedByOld.has(machine))
    judgedByOld.set(machine, await judgeFrames(await framesOf(real, machine), machine, old));
  const all = judgedByOld.get(machine)!;
  const scratch = await mkdtemp(join(tmpdir(), "bedtwin-teaching-"));
  try {
    const { taught, options } = await TEACHING_WAYS[way](all, scratch);
    console.error(`${name} is taught ${taught.map(({ path }) => relative(real, path)).join(", ")}`);
    const began = process.cpuUsage();
    const out = join(scratch, "taught.onnx");
    const { comparisons } = await trainModel({
      ...MACHINES[machine],
      ...options,
      from: values.from,
      steps,
      seed,
      out,
    });
    const { user, system } = process.cpuUsage(began);
    const before = all.filter((frame) => !taught.includes(frame));
    const after = await judgeFrames(before, machine, await loadSegmenter(out));
    for (const { path, isRight, reason } of after)
      if (!isRight) console.error(`Misjudged ${relative(real, path)}: ${reason}`);

    const faulty = before.filter(({ isFaulty }) => isFaulty).length;
    const [drawn] = comparisons.map((each) => [each.before.drawn, each.after.drawn]);
    const halved = way === "healthy" ? falseFindings : errors;
    const keepsRecall = faulty > 0 ? caught(after) >= caught(before) : drawn[1].found >= drawn[0].found;
    const isMet = 2 * halved(after) <= halved(before) && (way === "corrected" || keepsRecall);
    const cells = [
      way,
      machine,
      `${taught.length}, ${before.length}`,
      `${falseFindings(before)} → ${falseFindings(after)}`,
      faulty > 0 ? `${caught(before)} → ${outOf(caught(after), faulty)}` : "",
      `${errors(before)} → ${errors(after)}`,
      drawn ? `${drawn[0].found} → ${outOf(drawn[1].found, drawn[1].visible)}` : "",
      Math.round((user + system) / 1e6),
      !isMet ? "**missed**" : halved(before) === 0 ? "nothing to halve" : "met",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
