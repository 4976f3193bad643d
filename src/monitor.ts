// The public names of `bedtwin/monitor`.

// What it concludes
export {
  type Defect,
  type FrameResult,
  type Grounds,
  type Incident,
  type IncidentKind,
  type BuildJob,
  type PartMetrics,
  type PlainDefect,
  UNPLANNED,
} from "@bedtwin/monitor";

// Recorded frames
export {
  analyseRecording,
  type AnalysisOptions,
  findRecordings,
  type InspectedFrame,
  inspectFolder,
  type FrameSettings,
  type Inspection,
  MissingSettingsError,
  type InspectOptions,
} from "@bedtwin/monitor";

// A live source, or one of your own
export {
  type Judge,
  type JudgeChoice,
  loadJudge,
  type Capture,
  type MonitorConfig,
  PrinterClient,
  readMonitorConfig,
  Recorder,
  type RecorderOptions,
  type PrinterFrames,
  watchFolder,
  watchMapped,
  type WatchOptions,
  watchPrinter,
  type WatchReport,
  watchSource,
} from "@bedtwin/monitor";

// Analysis with a model or a policy of your own
export {
  Analyser,
  type AnalyserOptions,
  fitLighting,
  type Lighting,
  loadPolicy,
  loadSegmenter,
  type Policy,
  removeLighting,
  type Segmentation,
  type Segmenter,
} from "@bedtwin/monitor";

// Calibration
export {
  calibrate,
  calibrateFolder,
  type CalibrateFolderOptions,
  type CalibrateOptions,
  type CalibrationFit,
  type CalibrationReport,
  readCalibration,
} from "@bedtwin/monitor";

// The store and its reports
export {
  type BuildQuery,
  type BuildReport,
  type PartVerdict,
  reanalyse,
  type Reanalysis,
  type ReanalysisOptions,
  type ReportOptions,
  resolveBuild,
  searchBuilds,
  Store,
  type StoredBuild,
  type StoredPicture,
  type StoredResult,
  writeReport,
} from "@bedtwin/monitor";
