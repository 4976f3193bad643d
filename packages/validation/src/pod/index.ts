export type { PodEvidence, Trial } from "./evidence.ts";
export * from "./fit-pod.ts";
export * from "./read-trials.ts";
