export * from "./bed/surface.ts";
export * from "./random.ts";
export * from "./camera/camera.ts";
export type { PartFate } from "./bed/part.ts";
export type { PowderLedger } from "./bed/powder.ts";
export { type FaultSpec, faultSchema } from "./faults/kinds.ts";
export * from "./scenario.ts";
export * from "./simulation.ts";
export type { TruthEvent } from "./truth.ts";
