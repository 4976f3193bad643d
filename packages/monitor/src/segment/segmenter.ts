import {
  type GreyImage,
  type Phase,
  type Spans,
  SpanWriter,
  SURFACE_DEFECTS,
  type SurfaceDefect,
} from "@bedtwin/scene";

/** The score from which a cell is sure, for a model that has no thresholds of its own. */
const UNCALIBRATED = 0.9;

/** What a model makes of one frame, from the image alone. */
export interface Segmentation {
  /** Freshly melted metal of parts, without supports, on the image's own pixels. Empty after a recoat. */
  metal: Spans;
  /** How sure the model is of what `metal` says within a mask: a mean probability, from 0.5 to 1. */
  certaintyIn?(mask: Spans): number;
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
   * the phase before: after this layer's recoat, or after the last layer's exposure. If it was the last call's `image`, it
   * must not have been written to since.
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

/** One kind's plane. It is empty for a kind that the model does not score. */
export function scoresOf(
  kind: SurfaceDefect,
  { cells: { columns, rows }, defects }: Segmentation,
): Float32Array {
  return defects.subarray(SURFACE_DEFECTS.indexOf(kind) * columns * rows).subarray(0, columns * rows);
}

export function thresholdOf(kind: SurfaceDefect, { thresholds }: Segmentation): number {
  return thresholds?.[SURFACE_DEFECTS.indexOf(kind)] ?? UNCALIBRATED;
}

/** The cells of one plane that score at least so much: by default, those that are likelier than not. */
export function likelyCells(scores: Float32Array, columns: number, least = 0.5): Spans {
  const writer = new SpanWriter();
  for (let cell = 0; cell < scores.length; cell++) {
    if (!(scores[cell] >= least)) continue;
    const column = cell % columns;
    writer.add((cell - column) / columns, column, column + 1, 1);
  }
  return writer.finish();
}
