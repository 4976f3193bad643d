import { type GreyImage, type Phase, type Spans, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { LimitReading } from "../grounds.ts";

/** What a model makes of one frame, from the image alone. */
export interface Segmentation {
  /** Freshly melted metal of parts, without supports, on the image's own pixels. Empty after a recoat. */
  metal: Spans;
  /** Defects are scored on cells of `cellPx` by `cellPx` pixels, starting at the image's top left corner. */
  cells: { columns: number; rows: number; cellPx: number };
  /**
   * The probability of each defect in each cell: one plane for each of `SURFACE_DEFECTS`, in that order. The last, for
   * `anomaly`, may be left out. It scores powder that is disturbed in any way, and counts where no other kind is found.
   */
  defects: Float32Array;
  /** The probability that each cell shows the chamber or its hardware, and not the bed. */
  notBed?: Float32Array;
  /** The probability that each cell shows freshly melted supports. */
  supports?: Float32Array;
  /** The score from which the model is sure of each of `SURFACE_DEFECTS`, if it has been calibrated. */
  thresholds?: Float32Array;
  /** The cells whose score for debris is a rule's and not the model's, with what the rule measured. */
  lumps?: ReadonlyMap<number, LimitReading[]>;
}

export interface Segmenter {
  name: string;
  /**
   * For a method that does half the job. `metal`: it knows no defects. `patches`: it marks no metal, and scores
   * each cell for its likeliest class alone.
   */
  only?: "metal" | "patches";
  /**
   * The image is a rectified bed of any size, with the recoater travelling along its rows. `before` is the same bed in
   * the phase before: after this layer's recoat, or after the last layer's exposure.
   */
  segment(image: GreyImage, phase: Phase, before?: GreyImage): Promise<Segmentation>;
}

/** What a method that knows no defects makes of a frame. */
export function metalAlone({ width, height }: GreyImage, metal: Spans = new Uint16Array()): Segmentation {
  const cellPx = 32;
  const [columns, rows] = [Math.ceil(width / cellPx), Math.ceil(height / cellPx)];
  const defects = new Float32Array(SURFACE_DEFECTS.length * columns * rows);
  return { metal, cells: { columns, rows, cellPx }, defects };
}
