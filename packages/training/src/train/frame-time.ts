import type { Segmenter } from "@bedtwin/monitor";
import { framesOfBuild } from "./samples/training-frames.ts";

/** The side of an EOS M290's rectified bed. */
export const FRAME_PX = 750;

const RUNS = { most: 15, withinMs: 1500 };

/** The least CPU time that a model takes over such a frame, summed over the cores so that other work changes it little. */
export async function frameCpuMs(segmenter: Segmenter): Promise<number> {
  const [{ bed }] = framesOfBuild(-1, 0, FRAME_PX);
  const timesMs: number[] = [];
  for (let spentMs = 0; timesMs.length < RUNS.most && spentMs < RUNS.withinMs; spentMs += timesMs.at(-1)!) {
    const began = process.cpuUsage();
    await segmenter.segment(bed, segmenter.only === "patches" ? "recoat" : "exposure");
    const { user, system } = process.cpuUsage(began);
    timesMs.push((user + system) / 1000);
  }
  return Math.min(...timesMs);
}
