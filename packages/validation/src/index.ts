export { catches, type Finding, type ReportedFinding, spoilsPart } from "./run/finding.ts";
export * from "./run/run-build.ts";
export * from "./run/score.ts";
export * from "./cost.ts";
export * from "./pod/index.ts";
export * from "./campaigns/index.ts";
