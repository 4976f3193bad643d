import { join } from "node:path";
import { type InspectedFrame, inspectFolder } from "@bedtwin/monitor";
import { type Score, share, shows } from "./score.ts";

/**
 * Model-labelled from each frame's brightness summed along the stroke: the tearing build is clean up to the first of
 * these frames, and shows a streak over the whole bed from the second.
 */
export const TEARING = { lastClean: 8, firstStreak: 44 };

export function numberOf({ file }: { file: string }): number {
  return Number(/\d+/.exec(file)![0]);
}

export async function scorePblm(folder: string, model?: string): Promise<Score[]> {
  const inspect = async (build: string): Promise<InspectedFrame[]> =>
    (await inspectFolder(join(folder, build), { phase: "recoat", recoatAxis: "y", model })).frames;
  const tearing = await inspect("deformation-with-scratch");
  const clean = [
    ...(await inspect("no-defect")),
    ...tearing.filter((frame) => numberOf(frame) <= TEARING.lastClean),
  ];
  const streaked = tearing.filter((frame) => numberOf(frame) >= TEARING.firstStreak);
  const [lifted, streak] = ["super-elevation", "streak"].map((kind) =>
    Math.min(...tearing.filter((frame) => shows(frame, kind)).map(numberOf)),
  );
  const inTime = lifted > TEARING.lastClean && lifted <= Math.min(streak, TEARING.firstStreak);
  const bare = await inspect("plate-showing");
  return [
    share(
      "Streak, recall",
      "pblm",
      streaked.map((frame) => shows(frame, "streak")),
      0.95,
    ),
    share(
      "Clean frames cleared",
      "pblm",
      clean.map(({ judged, defects }) => judged && defects.length === 0),
      0.9,
    ),
    {
      measure: "Super-elevation, recall",
      set: "pblm, the tearing build",
      figure: `from frame ${lifted}; streaks from ${streak}`,
      target: { text: "no later", met: inTime },
      regressed: !inTime,
    },
    {
      ...share(
        "Short feed, recall",
        "pblm, bare plate",
        bare.map((frame) => shows(frame, "short-feed")),
        0,
      ),
      target: undefined,
    },
  ];
}
