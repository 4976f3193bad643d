export { campaignJob, type CampaignJob, type CampaignOptions, REPORT_FILES } from "./campaign-job.ts";
export { campaignJsonSchema } from "./campaign/schema.ts";
export type { Check } from "./criteria.ts";
export type { Curve } from "./curves.ts";
export type { Measured, MeasureName } from "./measures.ts";
export * from "./search/search.ts";
export type { Difference, Miss, Standing, Validation } from "./summary.ts";
export type { MonitorChoice } from "./trial/monitors.ts";
export { CAVEAT, describeCurve, describeDifference, describeMeasure } from "./report/sentences.ts";
