import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pairFrames } from "@bedtwin/monitor";
import {
  type Grid,
  readGreyImage,
  readReferenceImage,
  shiftSpans,
  type Spans,
  toSpans,
} from "@bedtwin/scene";
import sharp from "sharp";
import { aligner, measureMisalignment } from "../../packages/training/src/align.ts";
import { Overlap } from "../../packages/training/src/train/overlap.ts";
import { inspectWithMasks } from "./masks.ts";
import type { Score } from "./score.ts";

/** The references lie about a pixel off the frames, so each method gets its best shift among these for a build. */
const STEPS = [-2, -1, 0, 1, 2];

/** The share of a plain threshold's error that is aimed for, and the share above which the model has got worse. */
const ERROR = { target: 0.6, regressed: 0.85 };

/** The part masks of each build in the folder against its references, beside a plain threshold. */
export async function scoreEos(
  folder: string,
  model?: string,
  masksOf = async (frames: string): Promise<Spans[]> =>
    (await inspectWithMasks(frames, model)).map(({ mask }) => mask.spans),
): Promise<Score[]> {
  const scores: Score[] = [];
  for (const build of (await readdir(folder, { withFileTypes: true })).filter((entry) =>
    entry.isDirectory(),
  )) {
    const [frames, references] = ["frames", "references"].map((name) => join(folder, build.name, name));
    const pairs = (await pairFrames(frames, references)).frames;
    const planned = await Promise.all(
      pairs.map(async ({ path, reference }) => ({
        bed: await readGreyImage(path),
        metal: (await readReferenceImage(reference!.path)).spans,
      })),
    );
    const expected = planned.map(({ metal }) => metal);
    const grid = { ...planned[0].bed, mmPerPx: 250 / planned[0].bed.width };
    const masks = await masksOf(frames);
    const ours = bestIou(masks, expected, grid);
    const thresholded = await Promise.all(pairs.map(({ path }) => threshold(path)));
    const plain = bestIou(thresholded, expected, grid);
    const aligned = expected.map(aligner(measureMisalignment(planned, grid), grid));
    const least = 1 - ERROR.target * (1 - plain);
    const set = `eos-m290 ${build.name}`;
    scores.push(
      {
        measure: "Parts, IoU",
        set,
        figure: `${ours.toFixed(3)} (a threshold: ${plain.toFixed(3)})`,
        target: { text: least.toFixed(2), met: ours >= least },
        regressed: 1 - ours > ERROR.regressed * (1 - plain),
      },
      {
        measure: "Parts, IoU",
        set: `${set}, references aligned`,
        figure: `${iouOf(masks, aligned).toFixed(3)} (a threshold: ${iouOf(thresholded, aligned).toFixed(3)})`,
      },
      {
        measure: "Parts, IoU",
        set: `${set}, a perfect mask`,
        figure: bestIou(aligned, expected, grid).toFixed(3),
      },
    );
  }
  return scores;
}

function iouOf(seen: readonly Spans[], expected: readonly Spans[]): number {
  const overlap = new Overlap();
  seen.forEach((spans, at) => overlap.add(spans, expected[at]));
  return overlap.iou;
}

function bestIou(seen: readonly Spans[], expected: readonly Spans[], grid: Grid): number {
  const shifted = STEPS.flatMap((rows) =>
    STEPS.map((columns) => seen.map((spans) => shiftSpans(spans, grid, columns, rows))),
  );
  return Math.max(...shifted.map((masks) => iouOf(masks, expected)));
}

/** The pixels above 1.2 times the median of the 80 or so pixels each way round them. */
async function threshold(path: string): Promise<Spans> {
  const { width, height, data } = await readGreyImage(path);
  const small = await sharp(path)
    .resize(Math.round(width / 8), null, { kernel: "nearest" })
    .toBuffer();
  const medians = await sharp(small).median(19).toBuffer();
  const local = await sharp(medians)
    .resize(width, height, { fit: "fill" })
    .toColourspace("b-w")
    .raw()
    .toBuffer();
  return toSpans(
    data.map((grey, at) => +(grey > 1.2 * local[at])),
    width,
  );
}
