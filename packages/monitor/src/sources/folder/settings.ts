import type { Calibration, Phase } from "@bedtwin/scene";

export const FOLDER_DEFAULTS = { bedMm: 250, recoatAxis: "x", layerUm: 40 } as const;

/** What a folder cannot say for itself. */
export interface FolderSettings {
  /** The names of the frames, such as `{job}/L{layer}_{phase:pre|post}`. By default they are worked out. */
  pattern?: string;
  /** For frames whose names do not give it. */
  phase?: Phase;
  /** A folder of planned layers, or one file for all. By default, a job's own `references` folder. */
  references?: string;
  calibration?: Calibration;
  /** x and y of the bed's corners in a frame, clockwise from the top left. A calibration takes their place. */
  corners?: readonly number[];
  /** The bed's width; 250 by default. */
  bedMm?: number;
  /** `x` by default. */
  recoatAxis?: "x" | "y";
  /** By default, the step between the heights in the names, or else 40. */
  layerUm?: number;
  /** The build is complete at this layer. */
  layerCount?: number;
  /** How long to wait for a frame that is missing or half-written while later ones are there; 5 by default. */
  patienceS?: number;
}
