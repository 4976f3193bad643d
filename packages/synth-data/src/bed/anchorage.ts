import type { Grid, Spans } from "@bedtwin/scene";
import { forEachRun } from "./masks.ts";
import type { PixelArrayPool } from "./pixel-array-pool.ts";

/** An overhang that has faded to this counts as none. */
const FORGOTTEN_MM = 0.005;

/**
 * How well each planned pixel is held down, and how far it has lifted. Both belong to the part, so they are
 * kept at its planned place however far it has drifted.
 */
export class Anchorage {
  /** The length of overhang between a pixel and solid ground. It fades as the overhang thickens. */
  readonly overhangMm: Float32Array;
  /** How far the metal's top stands above where it should. */
  readonly liftUm: Float32Array;
  /** The last layer in which a pixel was melted. The plate is layer 0. */
  readonly #builtIn: Int32Array;
  readonly #grid: Grid;

  constructor(grid: Grid, planes: PixelArrayPool) {
    const pixels = grid.width * grid.height;
    this.#grid = grid;
    this.overhangMm = planes.take(Float32Array, pixels);
    this.liftUm = planes.take(Float32Array, pixels);
    this.#builtIn = planes.take(Int32Array, pixels);
  }

  /** Supports are solid ground for whatever is built on or beside them. */
  addSupports(supports: Spans, layer: number): void {
    forEachRun(supports, this.#grid.width, (first, end) => {
      this.#builtIn.fill(layer, first, end);
      this.overhangMm.fill(0, first, end);
      this.liftUm.fill(0, first, end);
    });
  }

  /** Adds a part's section. Pixels over powder hang from their best-held neighbour, and share its lift. */
  addSection(section: Spans, layer: number, fade: number): { sumMm: number; longestMm: number } {
    const { overhangMm, liftUm } = this;
    const builtIn = this.#builtIn;
    const hanging: number[] = [];
    const total = { sumMm: 0, longestMm: 0 };
    const count = (index: number): void => {
      total.sumMm += overhangMm[index];
      if (overhangMm[index] > total.longestMm) total.longestMm = overhangMm[index];
    };
    forEachRun(section, this.#grid.width, (first, end) => {
      for (let index = first; index < end; index++) {
        if (builtIn[index] >= layer - 1) {
          if (overhangMm[index] > 0) {
            overhangMm[index] = overhangMm[index] < FORGOTTEN_MM ? 0 : overhangMm[index] * fade;
            count(index);
          }
        } else {
          overhangMm[index] = Infinity;
          liftUm[index] = 0;
          hanging.push(index);
        }
        builtIn[index] = layer;
      }
    });
    while (this.#hang(hanging, layer)) hanging.reverse();
    // Metal that starts on loose powder, joined to nothing, curls like an overhang as long as it is wide.
    const floating = hanging.filter((index) => overhangMm[index] === Infinity);
    for (const index of floating) overhangMm[index] = Math.sqrt(floating.length) * this.#grid.mmPerPx;
    hanging.forEach(count);
    return total;
  }

  /** One sweep of a distance transform. Returns whether it found any shorter way to solid ground. */
  #hang(hanging: number[], layer: number): boolean {
    const { overhangMm, liftUm } = this;
    const { width, height, mmPerPx } = this.#grid;
    let shortened = false;
    for (const index of hanging) {
      const column = index % width;
      const row = (index - column) / width;
      for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
        for (let x = Math.max(0, column - 1); x <= Math.min(width - 1, column + 1); x++) {
          const neighbour = y * width + x;
          if (this.#builtIn[neighbour] < layer - 1) continue;
          const lengthMm = overhangMm[neighbour] + mmPerPx * (x === column || y === row ? 1 : Math.SQRT2);
          if (lengthMm >= overhangMm[index] - 1e-3) continue;
          overhangMm[index] = lengthMm;
          liftUm[index] = liftUm[neighbour];
          shortened = true;
        }
      }
    }
    return shortened;
  }
}
