import { type Direction, type Grid, type Point, type Spans, SpanWriter, toMm, toPx } from "@bedtwin/scene";

/**
 * The grid as something that crosses it sees it: the blade, or the gas. A lane is one pixel wide and runs
 * in the direction of travel; steps count along it from where the travel starts.
 */
export class Lanes {
  readonly grid: Grid;
  readonly count: number;
  readonly steps: number;
  readonly alongX: boolean;
  /** The direction of travel on the bed, one millimetre long. */
  readonly heading: Point;
  readonly #reversed: boolean;

  constructor(grid: Grid, direction: Direction) {
    const sign = direction.startsWith("+") ? 1 : -1;
    this.grid = grid;
    this.alongX = direction.endsWith("x");
    this.count = this.alongX ? grid.height : grid.width;
    this.steps = this.alongX ? grid.width : grid.height;
    this.heading = this.alongX ? [sign, 0] : [0, sign];
    this.#reversed = direction === "-x" || direction === "+y";
  }

  index(lane: number, step: number): number {
    const along = this.#reversed ? this.steps - 1 - step : step;
    return this.alongX ? lane * this.grid.width + along : along * this.grid.width + lane;
  }

  laneAt(column: number, row: number): number {
    return this.alongX ? row : column;
  }

  stepAt(column: number, row: number): number {
    const along = this.alongX ? column : row;
    return this.#reversed ? this.steps - 1 - along : along;
  }

  /** The lane and step of a point. Both have fractions: lane 3 lies between 3 and 4. */
  locate(point: Point): { lane: number; step: number } {
    const [column, row] = toPx(this.grid, point);
    const along = this.alongX ? column : row;
    return { lane: this.laneAt(column, row), step: this.#reversed ? this.steps - along : along };
  }

  /** The inverse of {@link locate}. */
  point(lane: number, step: number): Point {
    const along = this.#reversed ? this.steps - step : step;
    return this.alongX ? toMm(this.grid, along, lane) : toMm(this.grid, lane, along);
  }

  /** The lanes, from the first up to the one after the last, of a band around `lane`. Never empty on the bed. */
  band(lane: number, widthMm: number): [first: number, end: number] {
    const width = Math.max(1, Math.round(widthMm / this.grid.mmPerPx));
    const first = Math.min(this.count - 1, Math.round(lane - width / 2));
    return [Math.max(0, first), Math.min(this.count, Math.max(1, first + width))];
  }

  /** The pixels of some lanes, in each from step `from(lane)` up to but not including step `to`. */
  spans([first, end]: [number, number], from: (lane: number) => number, to: number = this.steps): Spans {
    const writer = new SpanWriter();
    const last = Math.min(this.steps, Math.round(to));
    const starts = Int32Array.from({ length: end - first }, (_, at) =>
      Math.max(0, Math.round(from(first + at))),
    );
    if (this.alongX) {
      starts.forEach((start, at) => {
        if (this.#reversed) writer.add(first + at, this.steps - last, this.steps - start, 1);
        else writer.add(first + at, start, last, 1);
      });
      return writer.finish();
    }
    const [earliest, latest] = [Math.min(...starts), Math.max(...starts)];
    for (let row = 0; row < this.steps; row++) {
      const step = this.stepAt(0, row);
      if (step < earliest || step >= last) continue;
      if (step >= latest) writer.add(row, first, end, 1);
      else starts.forEach((start, at) => step >= start && writer.add(row, first + at, first + at + 1, 1));
    }
    return writer.finish();
  }
}
