// Which frames of a real set are taught, and with what labels. The rules look at no result of the taught model.
import { copyFile, mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { type InspectedFrame, inspectFolder, type Segmenter } from "@bedtwin/monitor";
import { polygonSpans } from "@bedtwin/monitor/review";
import { encodeIdPng, listLayerImages, mapSpans, readGreyImage, toPx } from "@bedtwin/scene";
import type { TrainOptions } from "@bedtwin/training";
import {
  EOS_BUILDS,
  type LabelledFrame,
  labelledFrames,
  type MachineName,
  MACHINES,
  masksOf,
  POLITO_LABELS,
} from "./labels.ts";

const CORRECTED_FRAMES = 5;

/** A hole is a small disturbance after a recoat, and of our kinds only debris may be so small. */
const POLITO_CLASSES = {
  [POLITO_LABELS.streak]: "streak",
  [POLITO_LABELS.hopping]: "hopping",
  Hole: "debris",
};

/** Model-labelled: the pit of `pblm/powder-uneven`, as x and y of a polygon in pixels. */
const PBLM_PIT = [44, 420, 70, 420, 115, 720, 125, 1000, 44, 1000];

export interface JudgedFrame extends LabelledFrame, Pick<InspectedFrame, "defects" | "reason"> {
  machine: MachineName;
  /** As in `scoreVerdicts`. */
  isRight: boolean;
}

type Way = (
  frames: JudgedFrame[],
  scratch: string,
) => Promise<{ taught: JudgedFrame[]; options: Partial<TrainOptions> }>;

export const TEACHING_WAYS: Record<"healthy" | "corrected", Way> = {
  /** The first half of each folder's sound frames. A set with no faulty frame has its recall measured on drawn defects. */
  async healthy(frames, scratch) {
    const sound = frames.filter(({ isFaulty }) => !isFaulty);
    const taught = sound.filter((frame) => {
      const neighbours = sound.filter(({ path }) => dirname(path) === dirname(frame.path));
      return neighbours.indexOf(frame) + 1 <= neighbours.length / 2;
    });
    const [learnt, tested] = ["learnt", "tested"].map((name) => join(scratch, name));
    await copyFrames(taught, learnt);
    if (sound.length < frames.length) return { taught, options: { builds: [learnt], test: [] } };
    await copyFrames(
      sound.filter((frame, at) => !taught.includes(frame) && at % 4 === 0),
      tested,
    );
    return { taught, options: { builds: [learnt], test: [tested] } };
  },

  /** Every second frame that the old model misjudges, so that half are left to test on, and then others from all through. */
  async corrected(frames, scratch) {
    const [wrong, right] = [false, true].map((is) => frames.filter(({ isRight }) => isRight === is));
    const taught = wrong.filter((_, at) => at % 2 === 1).slice(0, CORRECTED_FRAMES);
    const more = CORRECTED_FRAMES - taught.length;
    for (let at = 0; at < more; at++) taught.push(right[Math.floor(((at + 0.5) * right.length) / more)]);
    const names = await copyFrames(taught, scratch);
    await mkdir(join(scratch, "masks"));
    for (const [at, frame] of taught.entries()) await writeMasks(frame, join(scratch, "masks", names[at]));
    return { taught, options: { builds: [scratch], classes: POLITO_CLASSES, test: [] } };
  },
};

/** The labelled frames; and of the EOS builds, which are sound throughout, every frame. */
export async function framesOf(real: string, machine: MachineName): Promise<LabelledFrame[]> {
  if (machine !== "eos-m290") return labelledFrames(real, machine);
  const builds = await Promise.all(
    EOS_BUILDS.map((build) => listLayerImages(join(real, machine, build, "frames"))),
  );
  return builds.flat().map(({ path }) => ({ path, phase: "exposure", isFaulty: false }));
}

export async function judgeFrames(
  frames: LabelledFrame[],
  machine: MachineName,
  model: Segmenter,
): Promise<JudgedFrame[]> {
  const results: JudgedFrame[] = [];
  for (const { path, phase, isFaulty } of frames) {
    const [{ judged, action, reason, defects }] = (
      await inspectFolder(path, { ...MACHINES[machine], phase, model })
    ).frames;
    results.push({
      path,
      phase,
      isFaulty,
      machine,
      reason,
      defects,
      isRight: judged && (action !== "continue") === isFaulty,
    });
  }
  return results;
}

/** Their new names tell their phases, and lie so far apart that none is taken for the frame before another. */
async function copyFrames(frames: LabelledFrame[], folder: string): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const names = frames.map(({ phase }, at) => `layer${10 * (at + 1)}_${phase}`);
  for (const [at, { path }] of frames.entries())
    await copyFile(path, join(folder, names[at] + extname(path)));
  return names;
}

/** `polito` has its authors' masks. Elsewhere the old model's findings on a faulty frame are confirmed, and the pit is added. */
async function writeMasks(
  { path, machine, isFaulty, isRight, defects }: JudgedFrame,
  stem: string,
): Promise<void> {
  const { width, height } = await readGreyImage(path);
  const grid = { width, height, mmPerPx: MACHINES[machine].bedMm / width };
  const write = async (name: string, polygons: number[][]): Promise<void> =>
    writeFile(
      name,
      await encodeIdPng(
        mapSpans(polygonSpans(polygons, grid), () => 255),
        width,
        height,
      ),
    );
  await write(`${stem}.png`, []);
  if (!isFaulty) return;
  if (machine === "polito") {
    const folder = join(path, "..", "..", "masks");
    for (const label of Object.keys(POLITO_CLASSES))
      for (const [at, mask] of masksOf(await readdir(folder), basename(path), label).entries())
        await copyFile(join(folder, mask), `${stem}_${label}_${at}.png`);
  } else if (path.includes("powder-uneven")) await write(`${stem}_short-feed.png`, [PBLM_PIT]);
  else if (!isRight)
    throw new Error(`The old model misses the defect of ${path}, and nothing says where that lies.`);
  else
    for (const [at, { kind, outline }] of defects.entries())
      await write(
        `${stem}_${kind}_${at}.png`,
        outline.map((ring) => ring.flatMap((point) => toPx(grid, point))),
      );
}
