export type * from "./segment/segmenter.ts";
export * from "./result.ts";
export type * from "./grounds.ts";
export type * from "./store/records.ts";
export { Store } from "./store/store.ts";
export * from "./store/taught-models.ts";
export * from "./store/find-builds.ts";
export * from "./segment/lighting.ts";
export * from "./segment/load.ts";
export { MODEL_PORTS, SIZE_STEP_PX } from "./segment/onnx-segmenter.ts";
export * from "./segment/runtime.ts";
export { Analyser, type AnalyserOptions } from "./pipeline/analyser.ts";
export type { Annotation } from "./measure/parts/annotation.ts";
export { loadPolicy } from "./decide/policy/load.ts";
export { type Policy, policySchema } from "./decide/policy/policy.ts";
export {
  type ClientAccess,
  type Login,
  loginFromEnvironment,
  printerAddress,
} from "./sources/opcua/address.ts";
export * from "./sources/opcua/printer-client.ts";
export * from "./pipeline/find-recordings.ts";
export type { PrinterFrames } from "./sources/opcua/printer-frames.ts";
export { type NodeMap, nodeMapJsonSchema, readNodeMap } from "./sources/mapped/node-map.ts";
export * from "./pipeline/mapped/watch-mapped.ts";
export {
  type FrameSettings,
  knownBed,
  missingPhase,
  type MissingSetting,
  MissingSettingsError,
  NUMBERINGS,
  type Numbering,
} from "./sources/settings.ts";
export type * from "./setting-origins.ts";
export * from "./sources/recording.ts";
export { bitsOf, type RecordedJob } from "./sources/recorded-job.ts";
export type { NamedFrame } from "./sources/folder/read-names.ts";
export { parsePath } from "./sources/folder/parse-path.ts";
export { newJob, showsChamber, viewOf } from "./pipeline/build-job.ts";
export { analyseJob } from "./pipeline/analyse-job.ts";
export type { Capture } from "./pipeline/capture-analyser.ts";
export { type FolderWatchOptions, watchFolder } from "./pipeline/folder/watch-folder.ts";
export * from "./pipeline/printer/watch-printer.ts";
export * from "./pipeline/config.ts";
export * from "./pipeline/load-judge.ts";
export * from "./pipeline/reanalyse.ts";
export * from "./pipeline/recorder.ts";
export * from "./pipeline/watch-source.ts";
export type { WebhookOptions } from "./report/webhook.ts";
export * from "./pipeline/inspect-folder.ts";
export { Alignment, type Displacement, shiftOf } from "./measure/parts/alignment.ts";
export { resolutionOf } from "./measure/resolution.ts";
export { ignoredZones, zoneCover } from "./rectify/ignored-zones.ts";
export { BedView, parseCorners } from "./rectify/bed-view.ts";
export { referencesIn } from "./sources/folder/references.ts";
export { type BedCalibration, readCalibration } from "./sources/calibration-file.ts";
export { calibrate, type CalibrateOptions, type CalibrationFit } from "./rectify/calibration/calibrate.ts";
export * from "./rectify/calibration/calibrate-folder.ts";
export type { PartGrade, PartVerdict } from "./report/part-verdict.ts";
export * from "./report/write-report.ts";
export { ignoreChamber } from "./segment/ignore-chamber.ts";
export * from "./measure/metrics/charts.ts";
export type { Rule } from "./decide/policy/rule.ts";
export { PRESET_NAMES } from "./decide/policy/presets.ts";
export * from "./pipeline/analyse-recording.ts";
export * from "./pipeline/jpeg-copies.ts";
export * from "./segment/patches.ts";
export * from "./segment/onnx-classifier.ts";
export * from "./segment/open-model.ts";
export { type SectionLimits, sectionLimits } from "./measure/metrics/section-limits.ts";
