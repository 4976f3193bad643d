import {
  type BuildJob,
  type FramePicture,
  type FrameResult,
  jpegCopies,
  type JudgedCapture,
} from "@bedtwin/monitor";
import type { Phase } from "@bedtwin/scene";

/** A build keeps about this many evenly spaced layers. */
const SPACED_LAYERS = 500;

/**
 * Chooses what one simulated build keeps: frames in which the findings begin, change or end, and evenly
 * spaced layers. The rest can be drawn again from the seed.
 */
export function pictureChooser(): (job: BuildJob, result: FrameResult) => boolean {
  const lastShown = new Map<Phase, string>();
  return (job, result) => {
    const { layer, phase, action, judged, defects } = result;
    const found = new Set(defects.map(({ kind, parts }) => `${kind} ${parts}`));
    const shown = JSON.stringify([action, judged, [...found].toSorted()]);
    const isNews = shown !== lastShown.get(phase) || action === "pause" || action === "recoat";
    lastShown.set(phase, shown);
    const spacing = Math.ceil(job.layerCount / SPACED_LAYERS);
    return isNews || layer % spacing === 0 || layer === job.layerCount;
  };
}

/** Small copies of the frames that are chosen. */
export function pictureKeeper(): (capture: JudgedCapture) => Promise<FramePicture[]> {
  const isKept = pictureChooser();
  return async ({ job, beds, result }) => (isKept(job, result) ? jpegCopies({ beds }) : []);
}
