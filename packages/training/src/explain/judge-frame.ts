import {
  Analyser,
  bedOf,
  BedView,
  cornersOf,
  ignoreChamber,
  type InspectOptions,
  loadSegmenter,
  readCalibration,
  type Segmentation,
  type Segmenter,
} from "@bedtwin/monitor";
import { readGreyImage, type Spans, SURFACE_DEFECTS, type SurfaceDefect, uniteSpans } from "@bedtwin/scene";
import type { Question, HeatMapTarget } from "./network-passes.ts";

export type FrameSettings = Pick<InspectOptions, "bedMm" | "recoatAxis" | "corners" | "calibration">;

export interface JudgedFrame extends Pick<Question, "bed" | "recoatDirection"> {
  /** Where the network found each kind, the defects first. */
  found: Map<HeatMapTarget, Spans>;
  /** The defect with the highest score, found or not. */
  likeliest: SurfaceDefect;
  notes: string[];
}

/** As `inspect` judges a frame by itself. */
export async function judgeFrame(
  file: string,
  model: string,
  phase: Question["phase"],
  settings: FrameSettings,
): Promise<JudgedFrame> {
  const image = await readGreyImage(file);
  const calibration =
    settings.calibration === undefined ? undefined : await readCalibration(settings.calibration);
  const corners = calibration?.corners ?? (settings.corners && cornersOf(settings.corners));
  const { bedMm, recoatDirection, notes } = bedOf({ ...settings, calibration });
  const view = new BedView(image, bedMm, corners, undefined, calibration);
  const bed = view.bedOf(image);

  const loaded = await loadSegmenter(model);
  const segmenter = corners ? loaded : ignoreChamber(loaded);
  let seen: Segmentation | undefined;
  const watched: Segmenter = {
    ...segmenter,
    segment: async (...frame) => (seen = await segmenter.segment(...frame)),
  };
  const analyser = new Analyser(watched, { grid: view.grid, recoatDirection });
  const { defects, grounds = [], observed } = await analyser.analyse({ layer: 1, phase, attempt: 1 }, bed);

  const found = new Map<HeatMapTarget, Spans>();
  for (const [at, { scoredAs, summary }] of grounds.entries()) {
    if (scoredAs)
      found.set(scoredAs, uniteSpans([defects[at].spans, found.get(scoredAs) ?? new Uint16Array()]));
    else notes.push(`${summary}. A rule says so and not the network, so that has no heat map.`);
  }
  if (observed.length > 0) found.set("metal", observed);
  return { bed, recoatDirection, found, likeliest: likeliestIn(seen?.defects), notes };
}

function likeliestIn(scores: Float32Array = Float32Array.of(0)): SurfaceDefect {
  const best = scores.reduce((most, score, at) => (score > scores[most] ? at : most), 0);
  return SURFACE_DEFECTS[Math.floor((best * SURFACE_DEFECTS.length) / scores.length)];
}
