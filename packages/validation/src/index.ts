/** @public Only `bedtwin/lab` uses it. */
export { catches } from "./score/finding.ts";
export { type Finding, type ReportedFinding, spoilsPart } from "./score/finding.ts";
export { checkChoice, isStartedByHand, monitorName } from "./monitors/choice.ts";
export * from "./run/run-build.ts";
export * from "./score/score.ts";
export * from "./cost.ts";
export * from "./pod/index.ts";
export * from "./campaigns/index.ts";
