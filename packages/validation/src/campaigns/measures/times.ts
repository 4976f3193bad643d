import { total } from "../ratios.ts";
import type { Measures } from "./measure.ts";

export const TIME_MEASURES = {
  verdictMs: {
    title: "Time to verdict",
    type: "mean",
    of: "frames",
    unit: "ms",
    lowerIsBetter: true,
    tallyFrames: ({ waitsMs }) => total(waitsMs),
  },
  verdictP95Ms: {
    title: "Time to verdict, a build's 95th percentile",
    type: "mean",
    of: "builds",
    unit: "ms",
    lowerIsBetter: true,
    tallyFrames: ({ waitsMs }) => total(waitsMs.slice(0, Math.ceil(0.95 * waitsMs.length)).slice(-1)),
  },
} satisfies Measures;
