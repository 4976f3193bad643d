import type { Grid } from "@bedtwin/scene";

/** What the camera can be trusted to resolve. Each limit is a size in millimetres, but never too few pixels. */
export interface Resolution {
  /** How far a healthy edge may lie from its reference. */
  tolerancePx: number;
  /** Anything narrower can be lost whole to a dark reflection, for a layer or two. */
  solidPx: number;
  /** A smaller patch of metal is a glint or a speck. */
  patchPixels: number;
}

export function resolutionOf({ mmPerPx }: Grid): Resolution {
  const tolerancePx = Math.max(3, Math.round(1 / mmPerPx));
  return { tolerancePx, solidPx: 3 * tolerancePx, patchPixels: 3 * tolerancePx ** 2 };
}
