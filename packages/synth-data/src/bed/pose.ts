import { type Grid, SpanReader, type Spans, SpanWriter } from "@bedtwin/scene";
import type { SectionShape } from "../mechanics/section-shape.ts";
import type { Part } from "./part.ts";

/** Where a part's section really lies: shrunk about its centre, and moved by its drift and any shove. */
export class Pose {
  /** The furthest that this moves the section's rim. */
  readonly offsetMm: number;
  readonly #grid: Grid;
  readonly #scale: number;
  readonly #shiftX: number;
  readonly #shiftY: number;

  constructor({ strain, driftMm, shovedMm }: Part, shape: SectionShape, grid: Grid) {
    const [xMm, yMm] = [driftMm[0] + shovedMm[0], driftMm[1] + shovedMm[1]];
    this.offsetMm = Math.hypot(xMm, yMm) + (strain * shape.lengthMm) / 2;
    this.#grid = grid;
    this.#scale = 1 - strain;
    this.#shiftX = strain * shape.centreX + xMm / grid.mmPerPx;
    this.#shiftY = strain * shape.centreY - yMm / grid.mmPerPx;
  }

  /** The planned column that lands on a column of the bed. */
  plannedColumn(column: number): number {
    return Math.floor((column + 0.5 - this.#shiftX) / this.#scale);
  }

  plannedRow(row: number): number {
    return Math.floor((row + 0.5 - this.#shiftY) / this.#scale);
  }

  apply(section: Spans): Spans {
    const { width, height } = this.#grid;
    const column = (planned: number): number => Math.ceil(planned * this.#scale + this.#shiftX - 0.5);
    const writer = new SpanWriter();
    for (const run = new SpanReader(section); run.next();) {
      const row = Math.ceil(run.row * this.#scale + this.#shiftY - 0.5);
      if (row < 0 || row >= height || this.plannedRow(row) !== run.row) continue;
      writer.add(row, Math.max(0, column(run.start)), Math.min(width, column(run.end)), run.value);
    }
    return writer.finish();
  }
}
