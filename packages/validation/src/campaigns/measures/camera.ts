import { isCameraFault, type TruthEvent } from "@bedtwin/synth-data";
import { share } from "../ratios.ts";
import type { ScoredVerdict } from "../trial/scored-verdict.ts";
import type { Measures } from "./measure.ts";

export const CAMERA_MEASURES = {
  cameraFaultsNoticed: {
    title: "Camera faults noticed",
    type: "share",
    of: "faults",
    tallyFrames: ({ scorer, answers }) =>
      share(
        scorer.truth.filter(({ kind }) => isCameraFault(kind)),
        (fault) => isNoticed(fault, answers),
      ),
  },
} satisfies Measures;

/** A fault does not count as noticed if the monitor left most frames unjudged before it too. */
function isNoticed({ firstLayer, lastLayer }: TruthEvent, answers: ScoredVerdict[]): boolean {
  const doubts = ({ judged, action, findings }: ScoredVerdict): boolean =>
    !judged || (action !== "continue" && findings.length === 0);
  const before = answers.filter(({ layer }) => layer < firstLayer);
  const during = answers.filter(({ layer }) => firstLayer <= layer && layer <= lastLayer);
  return during.some(doubts) && 2 * before.filter(doubts).length <= before.length;
}
