import type { StoredResult } from "@bedtwin/monitor";
import { type ReviewedBuild, reviewedFrame, standing } from "@bedtwin/monitor/review";
import { mapSpans, MAX_PART_ID, outline, SpanReader, type Spans, splitSpans } from "@bedtwin/scene";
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
      label: labelPlace(spans),
    })),
    zones,
    picture: store.pictures.count(id, result) > 0 ? "kept" : isRedrawable ? "redrawable" : "none",
  };
}

/** On the section itself, since rings within rings share a centroid: the middle of its longest run. */
function labelPlace(spans: Spans): [x: number, y: number] {
  let places: [number, number][] = [];
  let longest = 0;
  for (const run = new SpanReader(spans); run.next();) {
    const length = run.end - run.start;
    if (length > longest) [longest, places] = [length, []];
    if (length === longest) places.push([run.start + length / 2, run.row + 0.5]);
  }
  return places[places.length >> 1];
}
