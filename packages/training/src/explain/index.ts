export * from "./explain-frame.ts";
export { type FeatureSheet, featureSheets } from "./feature-maps.ts";
export { gradCam, type HeatMap, loadNetwork } from "./grad-cam.ts";
export * from "./heat-colours.ts";
export type { Question, HeatMapTarget } from "./network-passes.ts";
