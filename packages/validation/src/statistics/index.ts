export { type Estimate, meanInterval, pooledRatio, proportion } from "./intervals.ts";
export * from "./paired.ts";
export * from "./sign-flip.ts";
