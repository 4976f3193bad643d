import { missingPhase, MissingSettingsError } from "@bedtwin/monitor";
import { type FolderFlags, sampleFrames } from "../fit/sample.ts";
import { aroundZones, type RealFrames } from "./real-frames.ts";

/** Neighbouring layers differ little. */
export const MOST_HEALTHY_FRAMES = 32;

/** Frames from all through a folder, taken as free of defects. A folder of both phases gives a set of each. */
export async function readHealthyFrames(
  folder: string,
  flags: FolderFlags,
  note: (text: string) => void,
): Promise<RealFrames[]> {
  const samples = [await sampleFrames(folder, flags, MOST_HEALTHY_FRAMES, true)];
  if (!samples[0].phase) throw new MissingSettingsError([missingPhase(samples[0].frames[0].file)]);
  if (samples[0].hasBothPhases && !flags.phase)
    samples.push(await sampleFrames(folder, { ...flags, phase: "recoat" }, MOST_HEALTHY_FRAMES, true));
  return samples.map(({ frames, phase, job: { grid, recoatDirection }, view, cover, notes, ...sample }) => {
    for (const text of notes) note(`${folder}: ${text}`);
    const ignored = aroundZones(sample.ignored, grid);
    return {
      phase: phase!,
      grid,
      recoatDirection,
      showsChamber: sample.showsChamber,
      frames: frames.map(({ file, image, before }) => ({
        name: file,
        bed: cover(view.bedOf(image)),
        before: before && cover(view.bedOf(before)),
        defects: [],
        ignored,
      })),
    };
  });
}
