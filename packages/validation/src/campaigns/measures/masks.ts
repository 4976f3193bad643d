import { iouOf, poolOverlaps } from "@bedtwin/scene";
import { type RatioTerms, total } from "../ratios.ts";
import type { ScoredVerdict } from "../trial/scored-verdict.ts";
import type { Measures } from "./measure.ts";

export const MASK_MEASURES = {
  metalIou: {
    title: "IoU of the melted metal",
    type: "mean",
    of: "builds",
    range: [0, 1],
    tallyFrames: ({ answers }) => tallyIou(answers, "metal"),
  },
  defectIou: {
    title: "IoU of the defects",
    type: "mean",
    of: "builds",
    range: [0, 1],
    tallyFrames: ({ answers }) => tallyIou(answers, "defects"),
  },
} satisfies Measures;

/** Pooled over the build's judged frames; nothing if the monitor gives no masks. */
function tallyIou(answers: ScoredVerdict[], mask: "metal" | "defects"): RatioTerms {
  const overlaps = answers.filter(({ judged }) => judged).map((answer) => answer[mask]);
  const pooled = poolOverlaps(overlaps);
  return total(
    pooled.seen + pooled.expected > 0 && answers.some(({ hasMasks }) => hasMasks) ? [iouOf(pooled)] : [],
  );
}
