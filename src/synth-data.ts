// The public names of `bedtwin/synth-data`.

// The simulator
export {
  buildUpTo,
  type CameraFault,
  type FaultName,
  faultSchema,
  type FaultSpec,
  type FrameLabels,
  isCameraFault,
  type Labels,
  loadScenario,
  type Mark,
  Material,
  type PartFate,
  type PowderLedger,
  Random,
  randomMachine,
  Simulation,
  step,
  stepTo,
  type Surface,
  type TruthEvent,
  type TruthKind,
  type View,
} from "@bedtwin/synth-data";

// Before the build
export {
  type Cantilever,
  type DistortedPart,
  distortedVtu,
  fitStrain,
  type Hazard,
  type PartPrediction,
  predict,
  type Prediction,
  type PredictOptions,
  type Remedy,
  type Risk,
  type StrainFit,
} from "@bedtwin/synth-data";

// Frames as files
export {
  type CalibrationRendering,
  renderCalibration,
  type Rendering,
  renderLayers,
  type RenderOptions,
} from "@bedtwin/synth-data";

// Samples to train on
export {
  CLASSES,
  type DatasetSample,
  datasetSamples,
  FORMAT_NAMES,
  type FormatName,
  HEIGHT_ZERO,
  IGNORE,
  loadRecipe,
  type MaskName,
  maskPixels,
  type Recipe,
  remakeSample,
  type Sample,
  type SampleObject,
  type SampleRecord,
  type Split,
} from "@bedtwin/synth-data";
