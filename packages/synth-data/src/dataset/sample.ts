import {
  type Direction,
  type GreyImage,
  paintSpans,
  type Phase,
  type Point,
  type Spans,
  SURFACE_DEFECTS,
} from "@bedtwin/scene";
import type { View } from "../camera/frame-labels.ts";
import type { CameraFault } from "../faults/kinds.ts";

/** A class's id in a class mask is its place here. Background is powder, and the chamber round it. */
export const CLASSES = ["background", "part", "support", ...SURFACE_DEFECTS] as const;
export type ObjectClass = Exclude<(typeof CLASSES)[number], "background">;

/** In a class mask, pixels to leave out of losses and scores: a defect too faint to see, or a hidden bed. */
export const IGNORE = 255;

/** A height map holds micrometres above the blade's plane, plus this. */
export const HEIGHT_ZERO = 0x8000;

export const MASKS = ["classes", "instances", "parts", "reference", "height", "chamber"] as const;
export type MaskName = (typeof MASKS)[number];

/** A part's section, its supports, or one defect. */
export interface SampleObject {
  /** Its value in the instance mask. */
  id: number;
  class: ObjectClass;
  /** False for a defect that is too faint to see. Its pixels are `IGNORE` in the class mask. */
  visible: boolean;
  /** The part that it is, holds, or came from. */
  part: number | null;
  /** For a defect: `scripted`, or what led to it, such as `warp` or `collision`. */
  cause: string | null;
  box: [left: number, top: number, width: number, height: number];
  areaPx: number;
  /** These three are of all of it on the bed. Its size is how far across it is: a streak's width, a lump's diameter. */
  sizeMm: number;
  areaMm2: number;
  centreMm: Point;
}

/** All of a sample but its pixels. */
export interface SampleFacts {
  /** Unique, also among datasets of other seeds. */
  name: string;
  build: number;
  /** The build's seed. With the recipe, the layer and the phase, it remakes the sample. */
  seed: number;
  layer: number;
  phase: Phase;
  /** `generated`, `parts` for a folder of parts, or the scenario's name. */
  source: string;
  machine: string;
  view: View;
  width: number;
  height: number;
  bedMm: Point;
  /** Where the bed's corners are in the image, clockwise from the back left. */
  cornersPx: Point[];
  layerUm: number;
  recoater: Direction;
  objects: SampleObject[];
  /** Parts whose metal is not where the reference is. Only the reference tells, so this is no class. */
  deviations: { part: number; cause: string; areaMm2: number }[];
  cameraFaults: CameraFault[];
}

export interface Sample extends SampleFacts {
  image: GreyImage;
  /** Of the image's size. `parts` is the metal just melted and `reference` what the layer should melt, both by part id. */
  masks: Record<MaskName, Spans>;
}

/** The value of the pixels that a mask's runs leave out. */
export function backgroundOf(mask: MaskName): number {
  return mask === "height" ? HEIGHT_ZERO : 0;
}

/** One of a sample's masks as an image, row by row. */
export function maskPixels({ masks, width, height }: Sample, mask: MaskName): Uint16Array {
  return paintSpans(masks[mask], new Uint16Array(width * height).fill(backgroundOf(mask)), width);
}
