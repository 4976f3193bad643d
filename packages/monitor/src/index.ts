export type * from "./model/segmenter.ts";
export * from "./result.ts";
export type * from "./store/records.ts";
export { Store } from "./store/store.ts";
