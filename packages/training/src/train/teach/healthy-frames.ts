import { inspectFolder, type Segmenter } from "@bedtwin/monitor";
import { type GreyImage, InputError, type Phase, transposeImage } from "@bedtwin/scene";
import { cleanFrames, fitLook } from "../../fit/fit-machine.ts";
import { readBuild } from "../../fit/read-build.ts";
import { type FolderFlags, type FrameSample, sampleFrames } from "../../fit/sample.ts";
import type { TrainingFrame } from "../samples/training-frames.ts";
import { drawnFrames, type RealCamera } from "./drawn-frames.ts";
import { realBedOf } from "./real-beds.ts";

const MOST_FRAMES = 32;

/** The last of a folder's frames are kept from training, since neighbouring layers differ little. */
const HELD_OUT_SHARE = 0.3;

/** One phase of a folder of healthy frames that has no references or labels. */
export interface HealthyFrames {
  folder: string;
  taught: RealCamera;
  /** Absent if the folder has one frame. */
  heldOut?: RealCamera & { layers: [first: number, last: number] };
}

/** What to read a folder for. */
interface Reading {
  /** The model that training starts from. Its mistakes show where there is most to learn. */
  model: Segmenter;
  leastPx: number;
  note(text: string): void;
}

/** Fits the look of a folder's frames, and sets the last of them aside. A folder of both phases gives one of each. */
export async function readHealthyFrames(
  folder: string,
  flags: FolderFlags,
  reading: Reading,
): Promise<HealthyFrames[]> {
  const sample = await sampleFrames(folder, flags, MOST_FRAMES);
  const [{ layer }] = sample.frames;
  // The monitor must be able to judge them, so this asks for whatever setting it lacks.
  await inspectFolder(folder, { ...flags, model: reading.model, layers: [layer, layer] });
  const samples = [sample];
  if (sample.hasBothPhases && !flags.phase)
    samples.push(await sampleFrames(folder, { ...flags, phase: "recoat" }, MOST_FRAMES));
  const read: HealthyFrames[] = [];
  for (const each of samples) read.push(await readPhase(folder, each, each.phase!, reading));
  return read;
}

/** Labelled tiles from so many short builds, each drawn on a place in the real frames. */
export function tilesToLearn({ taught }: HealthyFrames, seed: number, builds: number): TrainingFrame[] {
  return Array.from({ length: builds }, (_, build) => [...drawnFrames(taught, seed, build)]).flat();
}

async function readPhase(
  folder: string,
  sample: FrameSample,
  phase: Phase,
  { model, leastPx, note }: Reading,
): Promise<HealthyFrames> {
  const { frames, view, job } = sample;
  const { width, height } = view.grid;
  if (Math.min(width, height) < leastPx) {
    const sizes = `${width}×${height} pixels, and training needs ${leastPx} a side`;
    throw new InputError("small-frames", `The bed in ${folder} is ${sizes}. Give the frames at full size.`);
  }
  const count = Math.max(1, Math.floor(frames.length * (1 - HELD_OUT_SHARE)));
  const held = frames.slice(count);
  note(
    `${folder}: learning from ${count} frames after ${phase}, taken as healthy, and keeping ${held.length} to test.`,
  );
  const look = await fitLook({ ...sample, frames: frames.slice(0, count) }, { model });
  for (const text of sample.notes) note(`${folder}: ${text}`);

  const bedOf = (image: GreyImage): GreyImage => {
    const bed = sample.cover(view.bedOf(image));
    return job.recoatDirection.endsWith("x") ? bed : transposeImage(bed);
  };
  const cameraOf = async ({ shots }: Pick<typeof look, "shots">): Promise<RealCamera> => {
    const clean = phase === "exposure" ? await cleanFrames(look, shots) : undefined;
    const beds = [];
    for (const [at, { image }] of shots.entries()) {
      const bed = bedOf(image);
      beds.push(await realBedOf(bed, clean ? bedOf(clean[at]) : bed, phase, model));
    }
    return { beds, phase, machine: look.machine, hasMeasuredMetal: look.model.section !== undefined };
  };
  const taught = await cameraOf(look);
  if (held.length === 0) return { folder, taught };
  const heldOut = await cameraOf(
    await readBuild({ ...sample, frames: held }, look.machine.camera, { phase, model }),
  );
  return { folder, taught, heldOut: { ...heldOut, layers: [held[0].layer, held.at(-1)!.layer] } };
}
