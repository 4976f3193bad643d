import type { Bounds } from "../geometry/solid.ts";
import type { Grid } from "../grid.ts";
import type { Machine } from "../machine/machine.ts";
import type { Spans } from "../masks/spans.ts";
import type { GreyImage } from "../vocabulary.ts";

export interface PlannedPart {
  id: number;
  name: string;
  /** On the bed, without supports. */
  boundsMm: Bounds;
  /** The laser's energy for this part, as a multiple of the usual. */
  energy: number;
}

/** What a build is meant to become: all that a machine's job file would hold, and nothing about faults. */
export interface Plan {
  name: string;
  machine: Machine;
  /** Real frames of clean powder, of the size that the machine's camera takes. */
  backgrounds?: GreyImage[];
  grid: Grid;
  layerUm: number;
  layerCount: number;
  parts: PlannedPart[];
  /** What was repaired, assumed or left out while planning, one sentence each. */
  notes: string[];
  /**
   * The pixels to melt in a layer, counted from 1. A value is a part's id, plus `SUPPORT` for its supports.
   * Layers may be asked for in any order.
   */
  reference(layer: number): Spans;
}
