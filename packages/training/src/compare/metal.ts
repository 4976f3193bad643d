import type { Segmenter } from "@bedtwin/monitor";
import type { PlannedFrame } from "../align.ts";
import type { Confusion } from "../confusion.ts";
import { Overlap } from "../train/overlap.ts";

export interface MetalScores {
  frames: number;
  pixels: Confusion<"powder" | "metal">;
  /** The mean of each frame's IoU, in which a frame with much metal counts no more than another. */
  frameIou: number;
}

export async function scoreMetal(
  segmenter: Segmenter,
  frames: readonly PlannedFrame[],
): Promise<MetalScores> {
  const pooled = new Overlap();
  let [pixels, frameIou] = [0, 0];
  for (const { bed, metal } of frames) {
    const [seen, alone] = [(await segmenter.segment(bed, "exposure")).metal, new Overlap()];
    for (const overlap of [pooled, alone]) overlap.add(seen, metal);
    pixels += bed.data.length;
    frameIou += alone.iou / frames.length;
  }
  return { frames: frames.length, pixels: pooled.confusion(pixels), frameIou };
}
