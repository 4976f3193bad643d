import type { Phase } from "@bedtwin/scene";

const RECOAT_S = 9;
const EXPOSURE_START_S = 1;
/** One laser at about 1 m/s, with 0.1 mm between its tracks. */
const MELT_MM2_PER_S = 100;

/** How long a real machine takes, given the area that the layer melts. */
export function phaseSeconds(phase: Phase, areaMm2: number): number {
  return phase === "recoat" ? RECOAT_S : EXPOSURE_START_S + areaMm2 / MELT_MM2_PER_S;
}
