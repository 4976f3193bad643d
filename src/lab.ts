// The public names of `bedtwin/lab`.

// One build and its score
export {
  type BuildCost,
  catches,
  costOf,
  type Finding,
  runBuild,
  type RunOptions,
  type RunReport,
  type Saving,
  savingOf,
  type Score,
  scoreFindings,
} from "@bedtwin/validation";

// Jobs of many tasks
export {
  defaultWorkers,
  type Job,
  type JobOptions,
  type JobOutcome,
  runJob,
  serveCalls,
  serveTasks,
  type SlurmOptions,
  submitToSlurm,
  WorkerPool,
} from "@bedtwin/runtime";

// Datasets and campaigns
export {
  campaignJob,
  type CampaignJob,
  type CampaignOptions,
  type Measured,
  type MeasureName,
  type MonitorChoice,
  searchMistakes,
  type SearchOptions,
  type SearchReport,
  type Validation,
} from "@bedtwin/validation";
export { datasetJob, type DatasetJob, type DatasetOptions } from "@bedtwin/synth-data";

// Probability of detection
export {
  fitPod,
  type PodFit,
  type PodOptions,
  type PodRefusal,
  readTrials,
  type Trial,
  type TrialTable,
} from "@bedtwin/validation";

// Fitting the twin to real frames
export {
  compareLooks,
  fitFolder,
  type FitFolderOptions,
  fitMachine,
  type FitOptions,
  type FitReport,
  type LookComparison,
  type MachineFit,
  type MeasuredLook,
  measureLook,
} from "@bedtwin/training";

// Models
export {
  type ComparedModel,
  compareModels,
  type CompareOptions,
  explainFrame,
  type ExplainOptions,
  type Explanation,
  type FeatureSheet,
  featureSheets,
  gradCam,
  type HeatMap,
  loadNetwork,
  type ModelScores,
  type PrunedModel,
  pruneModel,
  type PruneOptions,
  type Question,
  type TrainedModel,
  trainModel,
  type TrainOptions,
} from "@bedtwin/training";

// Drills
export {
  checkDrill,
  Classroom,
  type Drill,
  type DrillResult,
  DrillResults,
  readDrill,
  readDrills,
  resultsCsv,
} from "@bedtwin/drills";
