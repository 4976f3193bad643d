import { total } from "../ratios.ts";
import type { JudgedFrames, Measures } from "./measure.ts";

export const TIME_MEASURES = {
  verdictMs: {
    title: "Time to verdict",
    type: "mean",
    of: "frames",
    unit: "ms",
    lowerIsBetter: true,
    tallyFrames: (frames) => total(waitsOf(frames)),
  },
  verdictP95Ms: {
    title: "Time to verdict, a build's 95th percentile",
    type: "mean",
    of: "builds",
    unit: "ms",
    lowerIsBetter: true,
    tallyFrames(frames) {
      const waitsMs = waitsOf(frames);
      return total(waitsMs.slice(0, Math.ceil(0.95 * waitsMs.length)).slice(-1));
    },
  },
} satisfies Measures;

/** The quickest first, and none that a fault of the link held up. */
function waitsOf({ answers, scorer }: JudgedFrames): number[] {
  return answers
    .flatMap(({ layer, waitedMs }) => (scorer.linkFaultLayers.has(layer) ? [] : waitedMs))
    .sort((a, b) => a - b);
}
