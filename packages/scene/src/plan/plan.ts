import type { Bounds, Point3 } from "../geometry/solid.ts";
import type { Grid, Point } from "../grid.ts";
import type { Machine } from "../machine/machine.ts";
import type { Spans } from "../masks/spans.ts";
import type { Alloy } from "../scenario/alloy.ts";
import type { GreyImage } from "../vocabulary.ts";

export interface PlannedPart {
  id: number;
  name: string;
  /** On the bed, without supports. */
  boundsMm: Bounds;
  /** The laser's energy for this part, as a multiple of the usual. */
  energy: number;
  /** For one of several parts in a file, the id of the scenario's entry that brings them. */
  entryId?: number;
}

/** One part with its supports, in a frame of its own: unturned, with its box from the origin up. */
export interface IsolatedPart {
  /** The same for all copies of a part, wherever they stand and however they are turned. */
  key?: string;
  /** Its height counts from the plate. */
  sizeMm: Point3;
  /** Where that origin lies on the bed, and how the frame is turned about it. */
  originMm: Point;
  rotateDeg: number;
  /** Its file brings supports, which are drawn as they are melted. Generated ones are solid, and stand for walls with gaps. */
  hasOwnSupports?: boolean;
  /** With these pixels and layers, unless the part exists only as slices. */
  slice(mmPerPx: number, layerUm: number): PartSlices;
}

export interface PartSlices {
  grid: Grid;
  layerUm: number;
  layerCount: number;
  /** As in a plan's `reference`. */
  spans(layer: number): Spans;
}

/** What a build is meant to become: all that a machine's job file would hold, and nothing about faults. */
export interface Plan {
  name: string;
  machine: Machine;
  /** Real frames of clean powder, of the size that the machine's camera takes. */
  backgrounds?: GreyImage[];
  grid: Grid;
  layerUm: number;
  /** IN625 if it is left out. */
  material?: string | Alloy;
  layerCount: number;
  parts: PlannedPart[];
  /** What was repaired, assumed or left out while planning, one sentence each. */
  notes: string[];
  /**
   * The pixels to melt in a layer, counted from 1. A value is a part's id, plus `SUPPORT` for its supports.
   * Layers may be asked for in any order.
   */
  reference(layer: number): Spans;
  /** A part by itself, if it has a solid that can be sliced again. */
  isolate?(id: number): IsolatedPart | undefined;
}
