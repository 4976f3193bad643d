export { type Estimate, mean, pooledRatio, proportion } from "./intervals.ts";
export * from "./paired.ts";
export * from "./confusion.ts";
