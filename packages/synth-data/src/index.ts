export * from "./bed/surface.ts";
export * from "./random.ts";
