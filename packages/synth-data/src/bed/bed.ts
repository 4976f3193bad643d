import { type Grid, NOTHING, type Phase, type Spans, uniteSpans } from "@bedtwin/scene";
import type { PixelArrayPool } from "./pixel-array-pool.ts";
import type { Mark, Speck, Surface } from "./surface.ts";

/** The share of a volume of powder that is metal. Melting shrinks the powder to this. */
export const PACKING = 0.6;

/** Less cover than one grain of powder hides nothing. */
export const GRAIN_UM = 15;

/** All that lies in the build chamber. Frames and labels are both read off this. */
export class Bed implements Surface {
  readonly grid: Grid;
  readonly layerUm: number;
  layer = 0;
  phase: Phase = "exposure";
  attempt = 1;

  readonly heightUm: Float32Array;
  readonly material: Uint8Array;
  readonly soot: Uint8Array;
  specks: Speck[] = [];
  disturbed: Spans = NOTHING;

  /** The top of the solid in each column of pixels, above the plate. */
  readonly metalUm: Float32Array;
  /** The id of the part that this solid belongs to, or 0 for the plate. */
  readonly owner: Uint16Array;
  /** No metal stands higher above the plate than this, or than the last layer's plane. */
  peakUm = 0;
  melted: Spans = NOTHING;
  marks: Mark[] = [];

  constructor(grid: Grid, layerUm: number, planes: PixelArrayPool) {
    const pixels = grid.width * grid.height;
    this.grid = grid;
    this.layerUm = layerUm;
    this.heightUm = planes.take(Float32Array, pixels);
    this.material = planes.take(Uint8Array, pixels);
    this.soot = planes.take(Uint8Array, pixels);
    this.metalUm = planes.take(Float32Array, pixels);
    this.owner = planes.take(Uint16Array, pixels);
  }

  /** The height above the plate at which a sound blade sweeps this layer. */
  get planeUm(): number {
    return this.layer * this.layerUm;
  }

  /** How far metal lies under that plane after melting, once a build has settled. */
  get sinkUm(): number {
    return this.layerUm * (1 / PACKING - 1);
  }

  /** Whatever changes a pixel's height, material or soot must say so: the next stroke visits only these. */
  disturb(...masks: Spans[]): void {
    this.disturbed = uniteSpans([this.disturbed, ...masks]);
  }

  mark(mark: Mark): void {
    if (mark.spans.length > 0) this.marks.push(mark);
  }
}
