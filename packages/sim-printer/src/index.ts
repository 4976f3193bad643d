export * from "./clock.ts";
export * from "./controller.ts";
export type { ServedFrame } from "./feed.ts";
export * from "./heap.ts";
export * from "./pace.ts";
export * from "./printer.ts";
