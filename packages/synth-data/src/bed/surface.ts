import type { Grid, Moment, Point, Spans } from "@bedtwin/scene";
import type { TruthKind } from "../truth.ts";

/** What lies on top at a pixel. */
export const Material = {
  /** Freshly spread powder. */
  powder: 0,
  /** Old powder that the last stroke did not cover, because its dose ran out. */
  stale: 1,
  /** Metal of a part, melted in this layer. */
  melt: 2,
  /** A support, melted in this layer. */
  support: 3,
  /** Older metal that stands up through the new powder, scraped bright by the blade. */
  raised: 4,
  /** Older metal that the last stroke did not reach: sunken, dusty and dull. */
  uncovered: 5,
  /** A loose lump or a torn piece. */
  debris: 6,
  /** The build plate, where no powder has reached it yet. */
  plate: 7,
  /** Fresh powder that something has disturbed behind the blade. */
  scarred: 8,
} as const;

/** A grain of spatter, smaller than a pixel. Every healthy layer throws some. */
export interface Speck {
  at: Point;
  diameterUm: number;
}

/** The top of the bed: all that a camera could see. The arrays have one entry for each pixel of the grid. */
export interface Surface extends Moment {
  grid: Grid;
  layerUm: number;
  /**
   * Height above the plane that a sound blade sweeps, so exactly 0 on healthy powder. Melted metal sinks by
   * two thirds of a layer; a streak is a ridge or groove of 20 to 200 µm; hopping leaves ripples of 10 to 60 µm.
   */
  heightUm: Float32Array;
  material: Uint8Array;
  /** How thickly soot and fine spatter have settled since the last recoat, from 0 (none) to 255. */
  soot: Uint8Array;
  specks: Speck[];
  /** Outside these pixels the bed is level, clean powder: height, material and soot are all 0. */
  disturbed: Spans;
}

/** The pixels of one defect, or one cause, at one moment. */
export interface Mark {
  /** The same in every layer of one event. */
  key: string;
  kind: TruthKind;
  /** What led to it: `scripted`, or another event's kind, or a trait of the geometry such as `overhang`. */
  cause: string;
  part?: number;
  spans: Spans;
  /** Of a short feed that has dug a pit: those of its pixels that slope. */
  walls?: Spans;
}

/** The truth about one moment, on the bed's grid. */
export interface Labels {
  /** What was melted in this layer: part ids, plus `SUPPORT` for supports. Empty after a recoat. */
  melted: Spans;
  marks: Mark[];
}
