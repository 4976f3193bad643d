import type { Bounds } from "../geometry/solid.ts";
import type { Grid, Point } from "../grid.ts";
import type { Spans } from "../masks/spans.ts";

export interface SectionAreas {
  zMm: number;
  /** The layer that holds this height, if any does. */
  layer: number | null;
  areaMm2: number;
  /** Only where there are supports. */
  supportAreaMm2?: number;
}

/** A model or a planned build, seen as layers. */
export interface Stack {
  boundsMm: Bounds;
  notes: string[];
  /** The top of each layer, rising. */
  heightsMm: number[];
  /** The number of the first of them. It is 0 for the empty layer that many sliced files have at the plate. */
  firstLayer: 0 | 1;
  measure(zMm: number): SectionAreas;
  /** The layers as pixels. */
  pictures(): Pictures;
}

export interface Pictures {
  grid: Grid;
  /** Where the front left corner of a picture lies in the stack's coordinates. */
  originMm: Point;
  notes: string[];
  /** A value is a part's id, plus `SUPPORT` for its supports. */
  reference(layer: number): Spans;
}

/** To the nanometre, so that three layers of 0.04 mm end at 0.12. */
export function layerHeights(bottomMm: number, layerUm: number, count: number): number[] {
  return Array.from(
    { length: count },
    (_, at) => Math.round(bottomMm * 1e6 + (at + 1) * layerUm * 1e3) / 1e6,
  );
}
