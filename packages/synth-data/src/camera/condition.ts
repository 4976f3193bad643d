import type { Calibration, Machine, Spans } from "@bedtwin/scene";
import type { Lanes } from "../bed/lanes.ts";
import type { EventOrigin } from "../bed/stroke.ts";
import type { CameraFault } from "../faults/kinds.ts";

/** Condensate on the window, thickest at one place. */
export interface Fog {
  /** The share of the light that it scatters there. */
  density: number;
  /** That place, as shares of the frame's width and height. */
  centre: [x: number, y: number];
}

/** The recoater, standing over some steps of its stroke. */
export interface Obstruction {
  lanes: Lanes;
  firstStep: number;
  endStep: number;
}

/** The state of the camera and its lamps at one moment. Faults change it, and then the bed is photographed. */
export interface CameraCondition {
  /** For each lamp, the share of its usual light that it gives. */
  lampPower: number[];
  fogs: Fog[];
  /** The standard deviation of the blur that lost focus adds. */
  defocusMm: number;
  /** Where the camera really looks. After a bump, that is not where the machine's profile says. */
  calibration: Calibration;
  obstructions: Obstruction[];
  /** The camera sends its last picture again. */
  isFrozen: boolean;
  /** What led to all this, and which part of the bed it affects if not the whole. */
  faults: (EventOrigin & { kind: CameraFault; spans?: Spans })[];
}

export function soundCamera({ camera, look }: Machine): CameraCondition {
  return {
    lampPower: look.light.lamps.map(() => 1),
    fogs: [],
    defocusMm: 0,
    calibration: camera,
    obstructions: [],
    isFrozen: false,
    faults: [],
  };
}
