export { campaignJob, type CampaignJob, type CampaignOptions, REPORT_FILES } from "./campaign-job.ts";
export { campaignJsonSchema } from "./definition/schema.ts";
export type { CriterionResult } from "./criteria.ts";
export type { PodCurve } from "./pod-curves.ts";
export type { Measured } from "./estimates.ts";
export type { MeasureName } from "./measures/measures.ts";
export * from "./search/search.ts";
export { isSavedResult } from "./comparison/saved-result.ts";
export type { Comparison, Miss, MonitorSummary, Validation } from "./summary.ts";
export type { MonitorChoice } from "../monitors/choice.ts";
export {
  CAVEAT,
  describeCurve,
  describeDifference,
  describeMeasure,
  describeRegression,
} from "./report/sentences.ts";
export * from "./old-against-new.ts";
