import { share } from "../ratios.ts";
import type { Measures } from "./measure.ts";

export const FALSE_ALARM_MEASURES = {
  falseAlarmsPer1000: {
    title: "False alarms per 1,000 layers",
    type: "rate",
    of: "layers",
    lowerIsBetter: true,
    tally: ({ falseAlarmLayers, layers }) => ({ count: falseAlarmLayers, of: layers }),
  },
  falsePausesPer1000: {
    title: "False pauses per 1,000 layers",
    type: "rate",
    of: "layers",
    lowerIsBetter: true,
    tally: ({ falsePauseLayers, layers }) => ({ count: falsePauseLayers, of: layers }),
  },
  goodBuildsStopped: {
    title: "Good builds stopped",
    type: "share",
    of: "builds",
    lowerIsBetter: true,
    tally: (build) => share(build.isGood ? [build] : [], ({ falsePauseLayers }) => falsePauseLayers > 0),
  },
} satisfies Measures;
