export type { DefectScore, ModelScores } from "./train/evaluate.ts";
export type { BuildScore, OwnBuildOptions } from "./train/own-builds.ts";
export type { Loss } from "./train/graph/loss.ts";
export * from "./train/train.ts";
export {
  type TeachingComparison,
  teachingConclusion,
  teachingRows,
  type TeachingScore,
} from "./train/teach/old-against-new.ts";
export * from "./fit/index.ts";
export type { PatchScores } from "./train/held-out.ts";
export { pruningTable } from "./prune/card.ts";
export * from "./prune/prune.ts";
export * from "./compare/compare.ts";
export { comparisonTables, type Table } from "./compare/tables.ts";
export * from "./explain/index.ts";
export { reviewsAsZip } from "./real/export-reviews.ts";
export { pairsIn } from "./real/labels/classes.ts";
export type { LabelFormatName } from "./real/labels/formats.ts";
export type { FindingScores } from "./real/score-findings.ts";
export { reviewedInStore } from "./real/stored-frames.ts";
