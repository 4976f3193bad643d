import type { Box } from "./grid.ts";
import type { Spans } from "./masks/spans.ts";

/** A layer is photographed twice: after the powder is spread, and after the laser has melted it. */
export const PHASES = ["recoat", "exposure"] as const;
export type Phase = (typeof PHASES)[number];

/** The defects of the bed's surface that have a known look and cause. */
export const NAMED_DEFECTS = [
  "super-elevation",
  "streak",
  "hopping",
  "short-feed",
  "debris",
  "spatter",
] as const;

/**
 * Defects that show on the bed's surface, and so can be found in a single frame. An `anomaly` is powder that is
 * disturbed in none of the named ways. Class ids in datasets and models follow this order.
 */
export const SURFACE_DEFECTS = [...NAMED_DEFECTS, "anomaly"] as const;
export type SurfaceDefect = (typeof SURFACE_DEFECTS)[number];

/** What a monitor can report. A `deviation` is metal that disagrees with the reference layer. */
export const DEFECT_KINDS = [...SURFACE_DEFECTS, "deviation"] as const;
export type DefectKind = (typeof DEFECT_KINDS)[number];

export function isDefectKind(kind: string): kind is DefectKind {
  return (DEFECT_KINDS as readonly string[]).includes(kind);
}

/** What a verdict can ask for, mildest first. */
export const ACTIONS = ["continue", "alarm", "recoat", "pause"] as const;
export type Action = (typeof ACTIONS)[number];

/** How a build ended: every layer built, left paused or aborted, or jammed by a part. */
export type Outcome = "completed" | "stopped" | "crashed";

/** A direction of travel over the bed. */
export const DIRECTIONS = ["+x", "-x", "+y", "-y"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** Names one look at the bed. A layer that is recoated again has more than one attempt; both count from 1. */
export interface Moment {
  layer: number;
  phase: Phase;
  attempt: number;
}

/** One channel of 8-bit grey, row by row from the top left. */
export interface GreyImage {
  width: number;
  height: number;
  data: Uint8Array;
}

/** A photograph as the sensor records it, before any JPEG. Lamps count from 1. */
export interface Frame extends Moment {
  lamp: number;
  image: GreyImage;
  /** The same pixels in full, from a sensor of more than 8 bits. `image` holds their top 8. */
  samples?: Uint16Array;
}

export interface Verdict extends Moment {
  build: string;
  action: Action;
  /** One sentence for the operator. */
  reason: string;
  /** What the monitor saw, if it cares to say. The masks are on the job's grid, and empty where not given. */
  seen?: { judged: boolean; findings: { kind: DefectKind; box: Box }[]; metal: Spans; defects: Spans };
}
