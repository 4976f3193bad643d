// The public names of `bedtwin/scene`.

// Errors
export { BedtwinError, FieldError, InputError } from "@bedtwin/scene";

// The words that every part shares
export {
  type Action,
  ACTIONS,
  compareMoments,
  DEFECT_KINDS,
  type DefectKind,
  type Direction,
  type Frame,
  type GreyImage,
  type Moment,
  type Outcome,
  type Phase,
  PHASES,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  type Verdict,
} from "@bedtwin/scene";

// Scenarios and their plans
export {
  BUILT_IN_SCENARIOS,
  type Intervention,
  type LinkFault,
  type LinkSpec,
  type Order,
  type PartInput,
  type PartSpec,
  type Plan,
  planBuild,
  type PlannedPart,
  type Scenario,
  scenarioYaml,
  type ScriptedAction,
  type Shape,
} from "@bedtwin/scene";

// Machines and their cameras
export {
  bedToImage,
  type Box,
  type Calibration,
  type Grid,
  gridOf,
  imageToBed,
  type Look,
  type Machine,
  MACHINES,
  type Point,
  type Projection,
  Rectifier,
  toMm,
  toPx,
} from "@bedtwin/scene";

// Geometry
export {
  type Bounds,
  type Mesh,
  meshSolid,
  type Model,
  modelStack,
  planStack,
  rasterise,
  readModel,
  repairMesh,
  type Section,
  sectionArea,
  type Solid,
  type Stack,
  writeReferences,
} from "@bedtwin/scene";

// Masks
export {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  intersectSpans,
  mapSpans,
  measureSpans,
  outline,
  paintSpans,
  type PixelPolygon,
  type Region,
  type Spans,
  SpanWriter,
  splitSpans,
  subtractSpans,
  SUPPORT,
  toSpans,
  uniteSpans,
} from "@bedtwin/scene";

// Image files
export {
  decodeFrame,
  type EncodedFrame,
  encodeFrame,
  encodeGrey,
  encodeIdPng,
  readGreyImage,
  readReferenceImage,
  readReferenceLayer,
  type ReferenceImage,
} from "@bedtwin/scene";

// The printer's protocol
export {
  bytesToSpans,
  isRefusal,
  METHODS,
  PRINTER_NAMESPACE,
  type PrinterState,
  type Refusal,
  type Role,
  spansToBytes,
  TrustList,
  VARIABLES,
} from "@bedtwin/protocol";
