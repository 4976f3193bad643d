export type { Finding } from "./run/finding.ts";
export * from "./run/run-build.ts";
export * from "./run/score.ts";
