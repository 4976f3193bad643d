import type { StoredResult } from "@bedtwin/monitor";
import { type ReviewedBuild, reviewedFrame, standing } from "@bedtwin/monitor/review";
import { mapSpans, MAX_PART_ID, measureSpans, outline, splitSpans, toPx } from "@bedtwin/scene";
import type { FrameMarks } from "./api.ts";

export function frameMarks(reviewed: ReviewedBuild, result: StoredResult): FrameMarks {
  const { store, build, state, history } = reviewed;
  const { id, job } = build;
  const { moment, defects, metal } = reviewedFrame(reviewed, result);
  const reference = store.mask(id, { layer: result.layer, phase: "exposure" }, "reference");
  const sections = splitSpans(mapSpans(reference, (value) => value & MAX_PART_ID));
  const zones = [
    ...(job.reviewedZones ?? []),
    ...standing(state.reviews, "zone").flatMap((zone) => zone.polygons),
  ];
  const isRedrawable = history.isSimulated && result.fault === null;
  return {
    moment,
    defects: defects.map(({ spans, ...defect }) => ({ ...defect, outline: outline(spans) })),
    metal: outline(metal),
    parts: [...sections].map(([part, spans]) => ({
      id: part,
      outline: outline(spans),
      label: toPx(job.grid, measureSpans(spans, job.grid).centroid),
    })),
    zones,
    picture: store.pictures.count(id, result) > 0 ? "kept" : isRedrawable ? "redrawable" : "none",
  };
}
