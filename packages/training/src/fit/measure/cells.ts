import { clamp, type GreyImage, median, type Size } from "@bedtwin/scene";
import { TexturePatch } from "./patch.ts";

const MOST_CELLS_A_SIDE = 96;
const SMALLEST_CELL_PX = 6;

/** A large cell is judged by about this many of its pixels each way. */
const SAMPLES_A_SIDE = 16;

/** One number for each cell, row by row from the top left. */
export type CellField = Float32Array;

export interface CellSurvey {
  /** Mean grey. */
  level: CellField;
  /** Standard deviation of the texture, in grey levels. */
  roughness: CellField;
}

/** A raw frame cut into equal cells, as `look.light.map` cuts it. */
export class FrameCells {
  readonly frame: Size;
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  readonly widthPx: number;
  readonly heightPx: number;

  constructor({ width, height }: Size) {
    const sidePx = Math.max(SMALLEST_CELL_PX, Math.max(width, height) / MOST_CELLS_A_SIDE);
    this.frame = { width, height };
    this.columns = Math.max(1, Math.round(width / sidePx));
    this.rows = Math.max(1, Math.round(height / sidePx));
    this.count = this.columns * this.rows;
    this.widthPx = width / this.columns;
    this.heightPx = height / this.rows;
  }

  /** The cell under a pixel, or the nearest one. */
  at(x: number, y: number): number {
    const column = clamp(Math.floor(x / this.widthPx), 0, this.columns - 1);
    return clamp(Math.floor(y / this.heightPx), 0, this.rows - 1) * this.columns + column;
  }

  field(valueOf: (cell: number, column: number, row: number) => number | boolean): CellField {
    const field = new Float32Array(this.count);
    for (let row = 0, cell = 0; row < this.rows; row++) {
      for (let column = 0; column < this.columns; column++, cell++) field[cell] = +valueOf(cell, column, row);
    }
    return field;
  }

  survey(image: GreyImage): CellSurvey {
    const stepPx = Math.max(1, Math.floor(this.widthPx / SAMPLES_A_SIDE));
    const patch = new TexturePatch(Math.floor(this.widthPx), Math.floor(this.heightPx), stepPx);
    const roughness = new Float32Array(this.count);
    const level = this.field((cell, column, row) => {
      patch.read(image, Math.round(column * this.widthPx), Math.round(row * this.heightPx));
      roughness[cell] = patch.roughness;
      return patch.level;
    });
    return { level, roughness };
  }

  /** A frame in which each pixel has the grey of its cell. */
  toImage(greys: CellField): GreyImage {
    const { width, height } = this.frame;
    const data = new Uint8ClampedArray(width * height);
    for (let y = 0, at = 0; y < height; y++)
      for (let x = 0; x < width; x++) data[at++] = greys[this.at(x, y)];
    return { width, height, data: new Uint8Array(data.buffer) };
  }

  /** The cells that share a side with this one. */
  beside(cell: number): number[] {
    const column = cell % this.columns;
    const cells = [cell - this.columns, cell + this.columns].filter((at) => at >= 0 && at < this.count);
    if (column > 0) cells.push(cell - 1);
    if (column < this.columns - 1) cells.push(cell + 1);
    return cells;
  }

  /** Reduces each cell's neighbours along its row, and then along its column. The edges repeat outwards. */
  filter(field: CellField, radius: number, reduce: (window: Float32Array) => number): CellField {
    const window = new Float32Array(2 * radius + 1);
    const pass = (from: CellField, alongRows: boolean): CellField =>
      this.field((cell, column, row) => {
        const place = alongRows ? column : row;
        const last = (alongRows ? this.columns : this.rows) - 1;
        const stride = alongRows ? 1 : this.columns;
        for (let step = -radius; step <= radius; step++) {
          window[step + radius] = from[cell + (clamp(place + step, 0, last) - place) * stride];
        }
        return reduce(window);
      });
    return pass(pass(field, true), false);
  }

  blur(field: CellField, radius: number): CellField {
    return this.filter(field, radius, (window) => window.reduce((sum, each) => sum + each) / window.length);
  }

  /** What most frames show in each cell, which leaves out whatever comes and goes. NaN is passed over. */
  usual(fields: readonly CellField[]): CellField {
    if (fields.length === 1) return fields[0];
    return this.field((cell) => median(fields.map((field) => field[cell]).filter((value) => value >= 0)));
  }
}
