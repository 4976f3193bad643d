import type { Segmenter } from "@bedtwin/monitor";
import { iouOf, type Overlap, overlapOf, poolOverlaps, sumBy } from "@bedtwin/scene";
import type { PlannedFrame } from "../align.ts";
import type { Confusion } from "../confusion.ts";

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
  const overlaps: Overlap[] = [];
  for (const { bed, metal } of frames)
    overlaps.push(overlapOf((await segmenter.segment(bed, "exposure")).metal, metal));
  const { shared, seen, expected } = poolOverlaps(overlaps);
  const powder = sumBy(frames, ({ bed }) => bed.data.length) - expected;
  const counts = [
    [powder - (seen - shared), seen - shared],
    [expected - shared, shared],
  ];
  return {
    frames: frames.length,
    pixels: { labels: ["powder", "metal"], counts },
    frameIou: sumBy(overlaps, iouOf) / frames.length,
  };
}
