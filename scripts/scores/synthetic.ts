import { Analyser, loadSegmenter } from "@bedtwin/monitor";
import { SURFACE_DEFECTS } from "@bedtwin/scene";
import { Overlap } from "../../packages/training/src/train/overlap.ts";
import { framesOfBuild } from "../../packages/training/src/train/samples/training-frames.ts";
import { outOf, shows } from "./score.ts";

/** No training run has a negative seed, and the one after it is used while training. */
const SEED = -2;
const BUILDS = 80;
const GRID = { width: 750, height: 750, mmPerPx: 1 / 3 };

/** Each measure on whole beds of random machines, with every frame judged alone as a real one is. */
export async function scoreSynthetic(model?: string): Promise<Record<string, string>> {
  const segmenter = await loadSegmenter(model);
  const [bright, dark]: number[][] = [[], []];
  const all: Record<"present" | "visible" | "result", Parameters<typeof shows>[0]>[] = [];
  for (let build = 0; build < BUILDS; build++) {
    for (const { bed, phase, metal, defects, darkMetal } of framesOfBuild(SEED, build, GRID.width)) {
      const analyser = new Analyser(segmenter, { grid: GRID, recoatDirection: "x" });
      const result = await analyser.analyse({ layer: 1, phase, attempt: 1 }, bed);
      const overlap = new Overlap();
      overlap.add(result.observed, metal);
      if (metal.length > 0) (darkMetal ? dark : bright).push(overlap.iou);
      const visible = { defects: defects.filter((defect) => defect.visible) };
      all.push({ present: { defects }, visible, result });
    }
  }
  const ratio = <T>(some: T[], passes: (each: T) => boolean): string =>
    outOf(some.filter(passes).length, some.length);
  const meanOf = (values: number[]): string => (values.reduce((a, b) => a + b) / values.length).toFixed(3);
  const scores: Record<string, string> = {
    "Parts, IoU": meanOf(bright),
    "Dark parts": `IoU ${meanOf(dark)}`,
    "Clean frames cleared": ratio(
      all.filter(({ present }) => present.defects.length === 0),
      ({ result }) => result.defects.length === 0,
    ),
    "Short feed, even beds cleared": ratio(
      all.filter(({ present }) => !shows(present, "short-feed")),
      ({ result }) => !shows(result, "short-feed"),
    ),
  };
  for (const kind of SURFACE_DEFECTS) {
    const title = kind[0].toUpperCase() + kind.slice(1).replace("-feed", " feed");
    scores[`${title}, recall`] = ratio(
      all.filter(({ visible }) => shows(visible, kind)),
      ({ result }) => shows(result, kind),
    );
    scores[`${title}, precision`] = ratio(
      all.filter(({ result }) => shows(result, kind)),
      ({ present }) => shows(present, kind),
    );
  }
  return scores;
}
