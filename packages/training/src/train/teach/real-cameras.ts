import { BedView, newJob, type Segmenter } from "@bedtwin/monitor";
import { InputError, type Machine, type Phase } from "@bedtwin/scene";
import { cleanFrames, fitLook } from "../../fit/fit-machine.ts";
import { thinOut } from "../../fit/measure/statistics.ts";
import { readBuild } from "../../fit/read-build.ts";
import type { FrameSample } from "../../fit/sample.ts";
import type { RealFrame, RealFrames } from "../../real/real-frames.ts";
import { modelFor } from "../../real/score-findings.ts";
import { type RealBed, realBedOf } from "./real-beds.ts";

/** The powder comes from the frames themselves, so a few are enough to show the rest of the look. */
const FITTED_FRAMES = 3;

/** Painting out a frame's parts takes a whole frame of the twin's. */
const CLEANED_FRAMES = 6;

/** A user's frames of one phase and view, and the machine that was fitted to them. */
export interface RealCamera {
  beds: RealBed[];
  phase: Phase;
  machine: Machine;
  hasMeasuredMetal: boolean;
}

/**
 * Fits the look of some frames, and gives what prepares them, or others of the same view, to be drawn on. `model` is
 * the one that training starts from, whose mistakes show where there is most to learn.
 */
export async function fitCamera(
  set: RealFrames,
  model: Segmenter,
  leastPx: number,
): Promise<(frames: readonly RealFrame[]) => Promise<RealCamera>> {
  const { phase, grid } = set;
  if (Math.min(grid.width, grid.height) < leastPx) {
    const sizes = `${grid.width}×${grid.height} pixels, and training needs ${leastPx} a side`;
    throw new InputError(
      "small-frames",
      `The bed in ${set.frames[0].name} is ${sizes}. Give the frames at full size.`,
    );
  }
  const look = await fitLook(sampleOf(set, soundest(set.frames, FITTED_FRAMES)), { model });
  return async (frames) => {
    const clean = new Map(frames.map(({ bed }) => [bed, phase === "recoat" ? bed : undefined]));
    if (phase === "exposure") {
      const sample = sampleOf(set, soundest(frames, CLEANED_FRAMES));
      const { shots } = await readBuild(sample, look.machine.camera, { phase, model });
      for (const [at, image] of (await cleanFrames(look, shots)).entries()) clean.set(shots[at].image, image);
    }
    const beds = [];
    for (const frame of frames)
      beds.push(await realBedOf(frame, clean.get(frame.bed), set, modelFor(set, model)));
    return { beds, phase, machine: look.machine, hasMeasuredMetal: look.model.section !== undefined };
  };
}

/** So many from all through those with no defect, or failing that through all. */
function soundest(frames: readonly RealFrame[], count: number): RealFrame[] {
  const sound = frames.filter(({ defects }) => defects.length === 0);
  return thinOut(sound.length > 0 ? sound : frames, count);
}

/** The frames are rectified, so they are fitted as those of a camera that looks straight down. */
function sampleOf(
  { phase, grid, recoatDirection, showsChamber }: RealFrames,
  frames: RealFrame[],
): FrameSample {
  const bedMm = grid.width * grid.mmPerPx;
  const job = newJob("", { name: "", settings: { bedMm }, recorded: { recoatDirection } }, grid);
  const hasParts = frames.every(({ metal }) => metal?.length);
  return {
    found: frames.length,
    frames: frames.map(({ name, bed, metal }, at) => ({
      file: name,
      layer: at + 1,
      image: bed,
      reference: hasParts ? { ...grid, spans: metal! } : undefined,
    })),
    phase,
    hasBothPhases: false,
    showsChamber,
    job,
    view: new BedView(grid, bedMm),
    cover: (bed) => bed,
    notes: [],
  };
}
