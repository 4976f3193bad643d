import { share, total } from "../ratios.ts";
import { delayOf, TIMELY_LAYERS, visibleFaults } from "../trial/faults.ts";
import type { Measures } from "./measure.ts";

/** These can be taken for one kind of fault. */
export const FAULT_MEASURES = {
  incidentRecall: {
    title: "Visible faults found",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), ({ caughtLayer }) => caughtLayer !== null),
  },
  withinTwoLayers: {
    title: "Visible faults found within two layers",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), (fault) => delayOf(fault) <= TIMELY_LAYERS),
  },
  alarmed: {
    title: "Visible faults that raised an alarm",
    type: "share",
    of: "faults",
    tally: (build) => share(visibleFaults(build), ({ alarmed }) => alarmed),
  },
  delayLayers: {
    title: "Delay of those found",
    type: "mean",
    of: "faults",
    unit: "layers",
    lowerIsBetter: true,
    tally: (build) => total(visibleFaults(build).map(delayOf).filter(Number.isFinite)),
  },
} satisfies Measures;
