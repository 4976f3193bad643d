import { PATCH_CHANNELS, type PatchInput } from "@bedtwin/monitor";
import { type Phase, PHASES, SURFACE_DEFECTS, type SurfaceDefect } from "@bedtwin/scene";
import type { Network, Weights } from "../graph/layers.ts";
import { survey } from "../graph/survey.ts";

/** The cell on which defects are scored. */
export const CELL_PX = 8;

/** A defect head has a channel for each kind in each phase, as bare metal is a fault in only one of them. */
export function defectChannel(phase: Phase, kind: SurfaceDefect): number {
  return PHASES.indexOf(phase) * SURFACE_DEFECTS.length + SURFACE_DEFECTS.indexOf(kind);
}

/** After those come a channel for what is not bed, and one for supports. */
export const NOT_BED_CHANNEL = PHASES.length * SURFACE_DEFECTS.length;
export const SUPPORTS_CHANNEL = NOT_BED_CHANNEL + 1;
export const DEFECT_CHANNELS = SUPPORTS_CHANNEL + 1;

export interface BatchShape {
  crops: number;
  sidePx: number;
}

/** A network that `train` can make. Its metal head has one channel for each pixel of a square block. */
export interface Architecture {
  /** What its model card opens with. */
  summary: string;
  network: Network;
  /** What a classifier is shown of each patch. A segmenter has none, and is shown the whole bed. */
  patches?: PatchInput;
  batch: BatchShape;
  /** For a run from scratch, which takes about as long for every network. */
  steps: number;
  rate: number;
  /** Its file holds the weights as float16. */
  halved?: boolean;
  /** Changes the random weights that a run starts from. */
  prime?(weights: Weights): void;
}

/** What it takes to build a network's graph. */
export type Design = Pick<Architecture, "network" | "patches" | "batch">;

export function imageChannels({ patches }: Design): number {
  return patches ? PATCH_CHANNELS[patches].length : 1;
}

export function surveyOf(design: Design): ReturnType<typeof survey> {
  return survey(design.network, imageChannels(design));
}

/** The output for anomalies learns every disturbance of the powder, so that it may know one of a new kind. */
export function countsAs(kind: SurfaceDefect, output: SurfaceDefect): boolean {
  return output === "anomaly" ? kind !== "spatter" : kind === output;
}
