// A frame's labels as the monitor and its reviewers together have them.
import {
  compareMoments,
  type DefectKind,
  isSameMoment,
  mapSpans,
  type Moment,
  momentOf,
  type Spans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { polygonSpans } from "../rectify/polygon-spans.ts";
import { belongsTo } from "../result.ts";
import type { StoredResult } from "../store/records.ts";
import { standing } from "../store/reviews.ts";
import type { ReviewedBuild } from "./reviewed-build.ts";

const STATUSES = { confirm: "confirmed", dismiss: "dismissed", relabel: "relabelled" } as const;

export type DefectStatus = "unreviewed" | "confirmed" | "relabelled" | "dismissed" | "added";

/** The masks lie on the job's grid, and every run has the value 1. */
export interface ReviewedFrame {
  moment: Moment;
  /** A relabelled one has its new kind. A dismissed one is sound powder or metal. */
  defects: {
    kind: DefectKind;
    status: DefectStatus;
    incident?: number;
    isDisputed?: boolean;
    spans: Spans;
  }[];
  metal: Spans;
  /** Otherwise `metal` is the monitor's word alone. */
  isMetalCorrected: boolean;
}

export function reviewedFrame({ store, build, state }: ReviewedBuild, result: StoredResult): ReviewedFrame {
  const { id, job } = build;
  const masks = result.defects.length > 0 ? store.defectMasks(id, result) : [];
  const found = result.defects.map((defect, at): ReviewedFrame["defects"][number] => {
    const incident = result.incidents.find((each) => belongsTo(each, defect))?.id;
    const { review, dissents = [] } = state.incidents.get(incident ?? 0) ?? {};
    const status = review ? STATUSES[review.decision] : "unreviewed";
    const spans = mapSpans(masks[at], () => 1);
    return { kind: review?.kind ?? defect.kind, status, incident, isDisputed: dissents.length > 0, spans };
  });
  const added = standing(state.reviews, "missed")
    .filter(({ moment }) => isSameMoment(moment, result))
    .map(({ kind, polygons }) => ({
      kind,
      status: "added" as const,
      spans: polygonSpans(polygons, job.grid),
    }));
  const corrections = standing(state.reviews, "metal").filter(({ moment }) => isSameMoment(moment, result));
  let metal = mapSpans(store.mask(id, result, "observed"), () => 1);
  for (const { polygons, isMetal } of corrections) {
    const painted = polygonSpans(polygons, job.grid);
    metal = isMetal ? uniteSpans([metal, painted]) : subtractSpans(metal, painted);
  }
  const isMetalCorrected = corrections.length > 0;
  return { moment: momentOf(result), defects: [...found, ...added], metal, isMetalCorrected };
}

/** The frames on which a reviewer decided or drew, in the build's order. */
export function reviewedFrames(reviewed: ReviewedBuild): ReviewedFrame[] {
  return reviewed.state.reviews
    .flatMap((review) => ("moment" in review && !review.isUndone ? review.moment : []))
    .sort(compareMoments)
    .filter((moment, at, all) => at === 0 || !isSameMoment(moment, all[at - 1]))
    .flatMap((moment) => reviewed.store.result(reviewed.build.id, moment) ?? [])
    .map((result) => reviewedFrame(reviewed, result));
}
