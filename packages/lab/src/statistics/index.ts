export { type Estimate, mean, pooledRatio, proportion, rate } from "./intervals.ts";
export * from "./paired.ts";
