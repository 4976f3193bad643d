// The public names of `bedtwin/sim-printer`.
export {
  type Build,
  type BuildOptions,
  type Clock,
  Controller,
  linkFaultsOf,
  type Pace,
  type Printer,
  type PrinterOptions,
  Replay,
  startPrinter,
  steadyPace,
  systemClock,
  timesRealTime,
  Users,
} from "@bedtwin/sim-printer";
