import type { Grid } from "./grid.ts";
import type { EncodedFrame } from "./image/frame-format.ts";
import type { Calibration } from "./machine/calibration.ts";
import type { Spans } from "./masks/spans.ts";
import type { Moment } from "./vocabulary.ts";

/** A photograph whose bytes are fetched only when someone wants them. */
export interface RecordedFrame extends Moment {
  lamp: number;
  /** About how much memory it takes once it has been read. */
  bytes: number;
  read(): Promise<EncodedFrame>;
}

/** What is left of a real build: its frames, and perhaps its references. */
export interface Recording {
  name: string;
  grid: Grid;
  layerUm: number;
  /** A direction, or only an axis. */
  recoatDirection: string;
  calibration: Calibration;
  /** None, if there are no references. */
  parts: { id: number; name: string }[];
  /** On the grid, by layer. */
  references: ReadonlyMap<number, Spans>;
  /** In the order of the build, and at least one. */
  frames: RecordedFrame[];
}
