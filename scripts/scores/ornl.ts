import { join } from "node:path";
import { type InspectedFrame, inspectFolder } from "@bedtwin/monitor";
import { listLayerImages } from "@bedtwin/scene";
import { type Score, share, shows } from "./score.ts";

/** Model-labelled frames, by the number in their names. The rest are evenly covered. */
export const ORNL_LABELS = { "short-feed": [4, 10, 15, 21], debris: [13], streak: [33] };

/** Each frame after recoat is inspected alone. */
export async function scoreOrnl(folder: string, model?: string): Promise<Score[]> {
  const all: (InspectedFrame & { number: number })[] = [];
  for (const { path, file } of await listLayerImages(join(folder, "after-recoat"))) {
    const [frame] = (await inspectFolder(path, { phase: "recoat", model })).frames;
    all.push({ ...frame, number: Number.parseInt(file) });
  }
  const found = (kind: keyof typeof ORNL_LABELS): boolean[] =>
    all.filter(({ number }) => ORNL_LABELS[kind].includes(number)).map((frame) => shows(frame, kind));
  const even = all.filter(({ number }) => !ORNL_LABELS["short-feed"].includes(number));
  return [
    share("Short feed, recall", "ornl", found("short-feed"), 1),
    share(
      "Short feed, even beds cleared",
      "ornl",
      even.map((frame) => !shows(frame, "short-feed")),
      1,
    ),
    share("Debris, recall", "ornl", found("debris"), 1),
    share("Streak, recall", "ornl", found("streak"), 1),
  ];
}
