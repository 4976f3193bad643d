import type { Phase } from "@bedtwin/scene";

/** How many milliseconds a phase lasts, given the area that its layer melts. */
export type Pace = (phase: Phase, areaMm2: number) => number;

const RECOAT_S = 9;
const EXPOSURE_START_S = 1;
/** One laser at about 1 m/s, with 0.1 mm between its tracks. */
const MELT_MM2_PER_S = 100;

/** A real machine's pace, so many times faster. `Infinity` never waits. */
export function timesRealTime(speed: number): Pace {
  return (phase, areaMm2) =>
    (1000 * (phase === "recoat" ? RECOAT_S : EXPOSURE_START_S + areaMm2 / MELT_MM2_PER_S)) / speed;
}

export function steadyPace(layersPerSecond: number): Pace {
  return () => 500 / layersPerSecond;
}
