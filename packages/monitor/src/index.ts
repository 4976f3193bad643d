export type * from "./model/segmenter.ts";
export * from "./result.ts";
export type * from "./store/records.ts";
export { Store } from "./store/store.ts";
export * from "./model/lighting.ts";
export * from "./model/load.ts";
export * from "./model/onnx-segmenter.ts";
export * from "./model/runtime.ts";
export { Analyser, unjudged } from "./analysis/analyser.ts";
