export * from "./bed/surface.ts";
export * from "./random.ts";
export * from "./camera/camera.ts";
export { type DefectLabel, type FrameLabels, type View } from "./camera/frame-labels.ts";
export { dosedPowderMm3, leastDose, powderKg } from "./bed/feeder.ts";
export { phaseSeconds } from "./machine-time.ts";
export type { DistortedPart, VoxelChoice } from "./predict/distorted-part.ts";
export * from "./predict/fit-strain.ts";
export * from "./predict/predict.ts";
export type { Hazard, Risk } from "./predict/risk.ts";
export type { Remedy } from "./predict/remedies.ts";
export * from "./predict/vtk.ts";
export type { PartFate } from "./bed/part.ts";
export type { PowderLedger } from "./bed/powder.ts";
export type { FaultTraits } from "./faults/fault.ts";
export {
  type CameraFault,
  type FaultName,
  type FaultSpec,
  faultSchema,
  isCameraFault,
  traitsOf,
} from "./faults/kinds.ts";
export * from "./camera/calibration-photos.ts";
export * from "./render/render-calibration.ts";
export * from "./render/render-layers.ts";
export * from "./scenario.ts";
export * from "./simulation.ts";
export * from "./lookahead-simulation.ts";
export * from "./stepping.ts";
export type { TruthEvent, TruthKind } from "./truth.ts";
export * from "./camera/random-machine.ts";
export { addDistractions } from "./variety/frame-artefacts.ts";
export { randomFaults } from "./variety/random-faults.ts";
export { randomPit } from "./variety/random-pit.ts";
export { randomPlan } from "./variety/random-plan.ts";
export * from "./dataset/index.ts";
export * from "./dataset/dataset-job.ts";
