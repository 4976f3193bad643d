import type { Surface } from "../../bed/surface.ts";
import type { Beam } from "../lighting.ts";

/** The change in brightness as a surface leans to or from the light. */
export class Slopes {
  readonly #heightUm: Float32Array;
  readonly #width: number;
  readonly #height: number;
  /** From the differences in height between a pixel's neighbours to how far it leans. */
  readonly #gainX: number;
  readonly #gainY: number;

  constructor({ heightUm, grid }: Surface, beam: Beam, relief: number) {
    const gain = (relief * beam.reach) / (2000 * grid.mmPerPx);
    this.#heightUm = heightUm;
    this.#width = grid.width;
    this.#height = grid.height;
    this.#gainX = gain * beam.x;
    this.#gainY = gain * beam.y;
  }

  /** Grains glint more than they shade. */
  at(column: number, row: number): number {
    const heightUm = this.#heightUm;
    const width = this.#width;
    const at = row * width + column;
    const x = heightUm[at - +(column > 0)] - heightUm[at + +(column < width - 1)];
    const y = heightUm[at - width * +(row > 0)] - heightUm[at + width * +(row < this.#height - 1)];
    const lean = x * this.#gainX + y * this.#gainY;
    const steepness = Math.abs(lean);
    return (1.15 * lean + 0.35 * steepness) / (1 + 5 * steepness);
  }
}
