// Scores the part masks that `inspect` writes for the real builds in FOLDER/real/eos-m290 against their references.
// Usage: npx tsx scripts/check-real-frames.ts FOLDER [MODEL]
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { inspectFolder } from "@bedtwin/monitor";
import { combineSpans, countPixels, readReferenceImage, shiftSpans } from "@bedtwin/scene";

const FLOOR = 0.75;

/** The references lie about a pixel off the frames, so each build gets its best shift among these. */
const STEPS = [-2, -1, 0, 1, 2];

interface Score {
  iou: number;
  shift: [columns: number, rows: number];
  frames: number;
  framesWithDefects: number;
}

async function scoreBuild(build: string, masks: string, model?: string): Promise<Score> {
  const references = join(build, "references");
  const options = { phase: "exposure", reference: references, masks, model } as const;
  const { frames } = await inspectFolder(join(build, "frames"), options);
  const totals = STEPS.flatMap((rows) => STEPS.map((columns) => ({ columns, rows, both: 0, either: 0 })));
  for (const { file, reference } of frames) {
    const mask = await readReferenceImage(join(masks, `${parse(file).name}.png`));
    const planned = await readReferenceImage(join(references, reference!));
    for (const total of totals) {
      const seen = shiftSpans(mask.spans, { ...mask, mmPerPx: 1 }, total.columns, total.rows);
      total.both += countPixels(combineSpans(seen, planned.spans, (a, b) => a && b));
      total.either += countPixels(combineSpans(seen, planned.spans, (a, b) => a || b));
    }
  }
  const [best] = totals.toSorted((a, b) => b.both / b.either - a.both / a.either);
  return {
    iou: best.both / best.either,
    shift: [best.columns, best.rows],
    frames: frames.length,
    framesWithDefects: frames.filter(({ defects }) => defects.some(({ kind }) => kind !== "deviation"))
      .length,
  };
}

const [shared, model] = process.argv.slice(2);
if (!shared) throw new Error("Usage: check-real-frames.ts FOLDER [MODEL]");
const folder = join(shared, "real", "eos-m290");
const builds = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isDirectory());
if (builds.length === 0) throw new Error(`There are no builds in ${folder}.`);
const scratch = await mkdtemp(join(tmpdir(), "bedtwin-real-"));
try {
  for (const { name } of builds) {
    const { iou, shift, frames, framesWithDefects } = await scoreBuild(
      join(folder, name),
      join(scratch, name),
      model,
    );
    const passed = iou >= FLOOR;
    const defects = `surface defects in ${framesWithDefects} of ${frames} frames`;
    console.log(
      `${passed ? "ok  " : "FAIL"} ${name}: IoU ${iou.toFixed(3)} at shift ${shift.join(", ")}; ${defects}`,
    );
    if (!passed) process.exitCode = 1;
  }
} finally {
  await rm(scratch, { recursive: true });
}
