import type { Assessment } from "../assess-build.ts";
import type { RatioTerms } from "../ratios.ts";
import { CAMERA_MEASURES } from "./camera.ts";
import { COLLISION_MEASURES } from "./collisions.ts";
import { FALSE_ALARM_MEASURES } from "./false-alarms.ts";
import { FAULT_MEASURES } from "./faults.ts";
import { FINDING_MEASURES } from "./findings.ts";
import { MASK_MEASURES } from "./masks.ts";
import type { JudgedFrames, Measure } from "./measure.ts";
import { SAVING_MEASURES } from "./savings.ts";
import { TIME_MEASURES } from "./times.ts";

/** A new measure is an entry in one of these files, or a new file named here. Reports list them in this order. */
const ALL = {
  ...FAULT_MEASURES,
  ...FINDING_MEASURES,
  ...COLLISION_MEASURES,
  ...FALSE_ALARM_MEASURES,
  ...CAMERA_MEASURES,
  ...MASK_MEASURES,
  ...TIME_MEASURES,
  ...SAVING_MEASURES,
};

export type MeasureName = keyof typeof ALL;
export const MEASURES: Record<MeasureName, Measure> = ALL;
export const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

/** The tally of each measure that reads a build's frames. */
export function talliesOf(frames: JudgedFrames): Assessment["tallies"] {
  return Object.fromEntries(
    Object.entries(MEASURES).flatMap(([name, measure]) =>
      "tallyFrames" in measure ? [[name, measure.tallyFrames(frames)]] : [],
    ),
  );
}

export function tallyOf(name: MeasureName, build: Assessment): RatioTerms {
  const measure = MEASURES[name];
  return "tally" in measure ? measure.tally(build) : build.tallies[name];
}
