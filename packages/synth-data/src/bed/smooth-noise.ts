import type { Random } from "../random.ts";

const KNOTS = 32;

/** A smooth random surface, with mean 0 and a standard deviation of about 1, that takes a new value every `spacingPx`. */
export class SmoothNoise {
  readonly #knots = new Float32Array(KNOTS * KNOTS);
  readonly #perPx: number;

  constructor(spacingPx: number, random: Random) {
    this.#perPx = 1 / spacingPx;
    for (let at = 0; at < this.#knots.length; at++) this.#knots[at] = random.between(-2.3, 2.3);
  }

  /** The lattice is turned, so that its lines do not show along the grid's. */
  at(column: number, row: number): number {
    const u = (0.8 * column + 0.6 * row) * this.#perPx;
    const v = (0.8 * row - 0.6 * column) * this.#perPx;
    const left = Math.floor(u);
    const top = Math.floor(v);
    const across = smoothStep(u - left);
    const upper = this.#between(left, top, across);
    return upper + (this.#between(left, top + 1, across) - upper) * smoothStep(v - top);
  }

  #between(left: number, line: number, share: number): number {
    const first = (line & (KNOTS - 1)) * KNOTS;
    const from = this.#knots[first + (left & (KNOTS - 1))];
    return from + (this.#knots[first + ((left + 1) & (KNOTS - 1))] - from) * share;
  }
}

export function smoothStep(share: number): number {
  return share * share * (3 - 2 * share);
}
