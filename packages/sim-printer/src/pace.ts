import type { Phase } from "@bedtwin/scene";
import { phaseSeconds } from "@bedtwin/synth-data";

/** How many milliseconds a phase lasts, given the area that its layer melts. */
export type Pace = (phase: Phase, areaMm2: number) => number;

/** A real machine's pace, so many times faster. `Infinity` never waits. */
export function timesRealTime(speed: number): Pace {
  return (phase, areaMm2) => (1000 * phaseSeconds(phase, areaMm2)) / speed;
}

export function steadyPace(layersPerSecond: number): Pace {
  return () => 500 / layersPerSecond;
}
