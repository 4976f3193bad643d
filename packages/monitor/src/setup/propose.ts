import {
  type Calibration,
  SpanReader,
  type GreyImage,
  InputError,
  mean,
  median,
  type Phase,
  Rectifier,
  type Size,
  wholeFrame,
} from "@bedtwin/scene";
import { loadJudge } from "../pipeline/load-judge.ts";
import type { MonitorConfig } from "../pipeline/config.ts";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import { bitsOf, type RecordedJob } from "../sources/recorded-job.ts";
import { openRecording } from "../sources/recording.ts";
import type { Numbering } from "../sources/settings.ts";
import { type FileTable, fileTableOf, spreadOver } from "./file-table.ts";
import { findRoundBed } from "./round-bed.ts";
import { logImage, medianImage, downscale } from "./downscale.ts";
import { axisOfStreaks } from "./streak-axis.ts";
import { findWalledBed } from "./walled-bed.ts";

/** How many frames are looked at: for the outline and the axis, and by the model. */
const SAMPLES = { picture: 9, model: 3 };
/** The longer side of the pictures that each search works on. */
const SIDE_PX = { kept: 1000, outline: 320, streaks: 400, model: 640 };
/** The share of a bed that is melted metal: above the first it was exposed, and below the second recoated. */
const METAL_SHARE = { exposed: 0.002, recoated: 0.0003 };
/** Parts may show through a short feed, but an exposure shows this many times as much metal. */
const MORE_METAL = 2;
/** An outline is proposed this share of the bed further in, since powder is ragged where it ends. */
const INSET = 0.018;
/** Walls and pits at the rim can pass for metal, so this share of each side is left out. */
const RIM_SHARE = 0.14;

/** What the frames suggest, under the names that a config has. Null where they suggest nothing. Nothing is judged by it. */
export interface SetupProposals extends FileTable {
  /** In pixels. */
  frame: Size;
  /** x and y, clockwise from the top left. */
  corners: number[];
  bedShape: "rectangle" | "round";
  recoatAxis: "x" | "y" | null;
  phase: Phase | null;
  numbering: Numbering | null;
  /** For each proposal, why it was made. */
  reasons: Partial<Record<"corners" | "recoatAxis" | "phase" | "numbering", string>>;
}

/** Looks at a few frames of a recording's largest job, and proposes settings for a person to confirm. */
export async function proposeSetup(path: string, settings: MonitorConfig = {}): Promise<SetupProposals> {
  const recording = await openRecording(path, settings);
  try {
    const job = recording.jobs.toSorted((a, b) => b.frames.length - a.frames.length)[0];
    const layout = await job.layout();
    if (layout instanceof InputError) throw layout;
    const frame = { width: layout.width, height: layout.height };
    const read = (frames: NamedFrame[]): Promise<GreyImage[]> =>
      readSmall(job, frames, frame, bitsOf(settings, layout));
    // Parts hide neither walls nor streaks after a recoat.
    const recoated = job.frames.filter(({ phase }) => phase === "recoat");
    const pictures = await read(spreadOver(recoated.length > 0 ? recoated : job.frames, SAMPLES.picture));
    const { corners, bedShape, openAlong, reason } = await outlineOf(pictures, frame);
    const fromAbove = (images: GreyImage[], sidePx: number): GreyImage[] =>
      bedsOf(images, frame, corners, sidePx);
    const streakAxis = axisOfStreaks(fromAbove(pictures, SIDE_PX.streaks).map(logImage));
    const recoatAxis = streakAxis ?? openAlong ?? null;

    const table = fileTableOf(recording);
    const asks = (setting: string): boolean => table.missing.some((each) => each.setting === setting);
    const metalOf = async (frames: NamedFrame[]): Promise<number> =>
      metalShare(
        fromAbove(await read(spreadOver(frames.slice(frames.length >> 2), SAMPLES.model)), SIDE_PX.model),
        settings,
      );
    const phase = asks("phase") ? phaseOf(await metalOf(job.frames)) : null;
    const numbering = asks("numbering") ? await orderOfPairs(path, settings, job.key, metalOf) : null;
    const reasons = {
      corners: reason,
      ...(recoatAxis && {
        recoatAxis: streakAxis
          ? "Streaks in the powder run this way."
          : "The powder runs on this way between two walls.",
      }),
      ...(phase && { phase: `The frames show ${phase === "recoat" ? "no " : ""}melted metal.` }),
      ...(numbering && { numbering: "Every second frame shows more melted metal." }),
    };
    return { frame, corners: corners.flat(), bedShape, recoatAxis, phase, numbering, reasons, ...table };
  } finally {
    recording.close();
  }
}

/** Those that can be read and are of the build's size, one at a time, since each may have tens of millions of pixels. */
async function readSmall(
  job: RecordedJob,
  frames: NamedFrame[],
  size: Size,
  bits: number | undefined,
): Promise<GreyImage[]> {
  const images: GreyImage[] = [];
  for (const frame of frames) {
    const { image } = (await job.read(frame, bits)).picture;
    if (image?.width === size.width && image.height === size.height)
      images.push(await downscale(image, SIDE_PX.kept));
  }
  return images;
}

async function outlineOf(
  pictures: GreyImage[],
  frame: Size,
): Promise<
  Pick<SetupProposals, "bedShape"> & {
    corners: Calibration["corners"];
    openAlong?: "x" | "y";
    reason: string;
  }
> {
  const whole = {
    corners: wholeFrame(frame).corners,
    bedShape: "rectangle",
    reason: "The frames show no edge of the bed, so it may fill them.",
  } as const;
  if (pictures.length === 0) return whole;
  const small = await Promise.all(pictures.map((picture) => downscale(picture, SIDE_PX.outline)));
  const steady = medianImage(small.map(logImage));
  const inFrame = (corners: Calibration["corners"]): Calibration["corners"] =>
    scaled(inset(corners), steady, frame, Math.round);
  const round = findRoundBed(steady);
  if (round) return { corners: inFrame(round), bedShape: "round", reason: "The frames show a round rim." };
  const walled = findWalledBed(steady);
  if (!walled) return whole;
  return {
    ...walled,
    corners: inFrame(walled.corners),
    bedShape: "rectangle",
    reason: "This is where the powder meets the chamber. The plate may be smaller.",
  };
}

function inset(corners: Calibration["corners"]): Calibration["corners"] {
  const middle = [0, 1].map((axis) => mean(corners.map((corner) => corner[axis])));
  return corners.map((corner) =>
    corner.map((value, axis) => value + 2 * INSET * (middle[axis] - value)),
  ) as Calibration["corners"];
}

function scaled(
  corners: Calibration["corners"],
  from: Size,
  to: Size,
  round = (value: number): number => value,
): Calibration["corners"] {
  return corners.map(([x, y]) => [
    round((x * to.width) / from.width),
    round((y * to.height) / from.height),
  ]) as Calibration["corners"];
}

/** The pictures are smaller copies of frames of the size `frame`. */
function bedsOf(
  pictures: GreyImage[],
  frame: Size,
  corners: Calibration["corners"],
  sidePx: number,
): GreyImage[] {
  if (pictures.length === 0) return [];
  const camera = { ...wholeFrame(pictures[0]), corners: scaled(corners, frame, pictures[0]) };
  const side = Math.min(sidePx, Math.max(pictures[0].width, pictures[0].height));
  const rectifier = new Rectifier(camera, { width: side, height: side, mmPerPx: 1 });
  return pictures.map((picture) => rectifier.rectify(picture));
}

/** The usual share of these beds that the model takes for melted metal. */
async function metalShare(beds: GreyImage[], settings: MonitorConfig): Promise<number> {
  const { segmenter } = await loadJudge(settings);
  const shares: number[] = [];
  for (const bed of beds) {
    const { metal } = await segmenter.segment(bed, "exposure");
    const [near, far] = [RIM_SHARE, 1 - RIM_SHARE].map((share) => share * bed.width);
    let pixels = 0;
    for (const run = new SpanReader(metal); run.next();)
      if (run.row > near && run.row < far)
        pixels += Math.max(0, Math.min(run.end, far) - Math.max(run.start, near));
    shares.push(pixels / bed.data.length);
  }
  return median(shares);
}

function phaseOf(share: number): Phase | null {
  return share > METAL_SHARE.exposed ? "exposure" : share < METAL_SHARE.recoated ? "recoat" : null;
}

/** Reads the files as pairs with the recoat first, and sees whether that puts the metal in the right frames. */
async function orderOfPairs(
  path: string,
  settings: MonitorConfig,
  key: string,
  metalOf: (frames: NamedFrame[]) => Promise<number>,
): Promise<Numbering | null> {
  const paired = await openRecording(path, { ...settings, numbering: "recoat-first" });
  paired.close();
  const frames = paired.jobs.find((job) => job.key === key)?.frames ?? [];
  const first = await metalOf(frames.filter(({ phase }) => phase === "recoat"));
  const second = await metalOf(frames.filter(({ phase }) => phase === "exposure"));
  if (Math.max(first, second) < Math.max(METAL_SHARE.exposed, MORE_METAL * Math.min(first, second)))
    return null;
  return second > first ? "recoat-first" : first > second ? "exposure-first" : null;
}
