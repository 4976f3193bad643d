import { type Grid, runAt, SpanReader, type Spans, SpanWriter } from "@bedtwin/scene";
import { LinearFit } from "../../least-squares.ts";
import type { EdgeProbe } from "./edges.ts";

/** The penalty on scale and rotation, for each probe. One small part is not enough to determine them. */
const REGULARISATION = 0.004;

/**
 * An affine displacement in pixels, as three terms for x and then three for y: the shift at the bed's centre, and its
 * change for each half-bed to the right and down.
 */
export type Displacement = [number, number, number, number, number, number];

const IN_PLACE: Displacement = [0, 0, 0, 0, 0, 0];

/** The shift at a point whose `x` and `y` run from -1 to 1 over the bed. */
export function shiftOf(terms: Displacement, x: number, y: number): [right: number, down: number] {
  return [terms[0] + terms[1] * x + terms[2] * y, terms[3] + terms[4] * x + terms[5] * y];
}

/** Where a camera shows each point of the reference. */
export class Alignment {
  readonly displacement: Displacement;
  readonly #grid: Grid;
  readonly #limitPx: number;

  /** No point moves farther than `limitMm`. */
  constructor(grid: Grid, displacement = IN_PLACE, limitMm = Infinity) {
    this.#grid = grid;
    this.displacement = displacement;
    this.#limitPx = limitMm / grid.mmPerPx;
  }

  shiftAt(column: number, row: number): [right: number, down: number] {
    const [right, down] = shiftOf(
      this.displacement,
      (2 * column) / this.#grid.width - 1,
      (2 * row) / this.#grid.height - 1,
    );
    const excess = Math.max(1, Math.sqrt(right * right + down * down) / this.#limitPx);
    return [right / excess, down / excess];
  }

  /** Moves a reference to where the camera shows it, in time proportional to its runs. */
  apply(mask: Spans): Spans {
    const { width, height } = this.#grid;
    const [right, down] = [0, 3].map((first) =>
      this.displacement.slice(first, first + 3).reduce((sum, term) => sum + Math.abs(term), 0),
    );
    if (mask.length === 0 || Math.max(right, down) < 0.5) return mask;
    // A turn slants the rows, so each row is put together from strips that are level to within a pixel.
    const strips = Math.max(1, Math.ceil(2 * Math.abs(this.displacement[4])));
    const lastRow = Math.min(height - 1, runAt(mask, -1).row + Math.ceil(down));
    const writer = new SpanWriter();
    for (let row = Math.max(0, runAt(mask, 0).row - Math.ceil(down)); row <= lastRow; row++) {
      for (let strip = 0, written = 0; strip < strips; strip++) {
        const [from, to] = [Math.round((strip * width) / strips), Math.round(((strip + 1) * width) / strips)];
        const source = row - Math.round(this.shiftAt((from + to) / 2, row)[1]);
        for (const run = new SpanReader(mask, source); run.next() && run.row === source;) {
          const start = Math.max(from, written, run.start + Math.round(this.shiftAt(run.start, source)[0]));
          const end = Math.min(to, run.end + Math.round(this.shiftAt(run.end, source)[0]));
          writer.add(row, start, end, run.value);
          if (end > start) written = end;
        }
      }
    }
    return writer.finish();
  }
}

/**
 * The shift, stretch and turn that best explain the probes. A uniform thickening of the metal is fitted separately, so
 * it does not affect them.
 */
export function fitDisplacement(probes: readonly EdgeProbe[], { width, height }: Grid): Displacement {
  const rows = probes.map(({ column, row, outX, outY }) => {
    const [x, y] = [(2 * column) / width - 1, (2 * row) / height - 1];
    return [outX, outX * x, outX * y, outY, outY * x, outY * y, 1];
  });
  let fit = [...IN_PLACE, 0];
  for (let round = 0; round < 3; round++) {
    const normal = new LinearFit(fit.length);
    for (const i of fit.keys()) normal.restrain(i, 1e-3 + (i % 3 ? REGULARISATION * rows.length : 0));
    for (const [at, terms] of rows.entries()) {
      const { gap } = probes[at];
      const miss = terms.reduce((rest, term, i) => rest - term * fit[i], gap);
      // After the first round, a probe that met a glint or a neighbour counts for little.
      const weight = round === 0 ? 1 : 1 / (1 + (miss / 1.5) ** 2);
      normal.add(terms, gap, weight);
    }
    // Every unknown is regularised, so the system is never singular.
    fit = normal.solve()!;
  }
  return fit.slice(0, 6) as Displacement;
}
