// What it takes to review a build, to hand it on, and to learn from it.
export { polygonSpans } from "../rectify/polygon-spans.ts";
export { buildLog, type LogEntry } from "../report/build-log.ts";
export { reportPage } from "../report/page.ts";
export * from "../report/review-state.ts";
export { incidentsCsv, layersCsv } from "../report/tables.ts";
export { belongsTo } from "../result.ts";
export { type Review, type ReviewContent, standing } from "../store/reviews.ts";
export * from "./archive.ts";
export * from "./reviewed-build.ts";
export * from "./reviewed-frame.ts";
export { GRADES } from "../report/part-verdict.ts";
