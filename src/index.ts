// The everyday names. The rest of each package's interface is at `bedtwin/NAME`.
export { type Finding, type RunOptions, type RunReport, type Score, runBuild } from "@bedtwin/validation";
export {
  type Defect,
  type FrameResult,
  type InspectOptions,
  type InspectedFrame,
  type Inspection,
  type PartMetrics,
  inspectFolder,
} from "@bedtwin/monitor";
export {
  type Action,
  BedtwinError,
  type DefectKind,
  type Frame,
  InputError,
  type Intervention,
  type Outcome,
  type Phase,
  type Plan,
  type Scenario,
  planBuild,
} from "@bedtwin/scene";
export { type Printer, type PrinterOptions, startPrinter } from "@bedtwin/sim-printer";
export {
  type FaultSpec,
  type PartFate,
  Simulation,
  type TruthEvent,
  loadScenario,
} from "@bedtwin/synth-data";
