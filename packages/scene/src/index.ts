export * from "./errors.ts";
export * from "./grid.ts";
export * from "./spans.ts";
export * from "./vocabulary.ts";

export * from "./machine/built-in.ts";
export * from "./machine/calibration.ts";
export * from "./machine/look.ts";
export * from "./machine/machine.ts";
export * from "./machine/rectifier.ts";
export * from "./machine/resampler.ts";

export * from "./geometry/mesh/mesh-solid.ts";
export * from "./geometry/section/area.ts";
export * from "./geometry/section/rasterise.ts";
export type * from "./geometry/solid.ts";

export type * from "./plan/plan.ts";
export * from "./scenario/intervention.ts";
