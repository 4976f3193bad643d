import type { GreyImage, Phase, Spans } from "@bedtwin/scene";

/** What a model makes of one frame, from the image alone. */
export interface Segmentation {
  /** Freshly melted metal of parts, without supports, on the image's own pixels. Empty after a recoat. */
  metal: Spans;
  /** Defects are scored on cells of `cellPx` by `cellPx` pixels, starting at the image's top left corner. */
  cells: { columns: number; rows: number; cellPx: number };
  /** The probability of each defect in each cell: one plane for each of `SURFACE_DEFECTS`, in that order. */
  defects: Float32Array;
}

export interface Segmenter {
  name: string;
  /** The image is a rectified bed of any size, with the recoater travelling along its rows. */
  segment(image: GreyImage, phase: Phase): Promise<Segmentation>;
}
