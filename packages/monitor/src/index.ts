export type * from "./model/segmenter.ts";
export * from "./result.ts";
