export { catches, type Claim, type Finding } from "./run/finding.ts";
export * from "./run/run-build.ts";
export * from "./run/score.ts";
export type { DefectScore, ModelScores } from "./train/evaluate.ts";
export type { BuildScore, OwnBuildOptions } from "./train/own-builds.ts";
export type { Loss } from "./train/graph/loss.ts";
export * from "./train/train.ts";
export * from "./fit/index.ts";
export * from "./cost.ts";
