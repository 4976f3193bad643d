import { SpanWriter, toPx } from "@bedtwin/scene";
import { Random } from "../random.ts";
import type { Bed } from "./bed.ts";
import type { Lump } from "./stroke.ts";
import { Material } from "./surface.ts";

/** Loose lumps that lie on top of the powder until the next stroke sweeps them off the bed. */
export class Debris {
  readonly #bed: Bed;
  readonly #seed: number;
  /** The height of the powder under each covered pixel. */
  readonly #beneathUm = new Map<number, number>();

  constructor(bed: Bed, seed: number) {
    this.#bed = bed;
    this.#seed = seed;
  }

  sweep(): void {
    for (const [index, heightUm] of this.#beneathUm) this.#bed.heightUm[index] = heightUm;
    this.#beneathUm.clear();
  }

  /** Lays down a dome with a ragged outline, about `sizeMm` across. */
  drop({ at, sizeMm, heightUm, ...origin }: Lump): void {
    const bed = this.#bed;
    const { width, height, mmPerPx } = bed.grid;
    const random = new Random(this.#seed, "lump", origin.key);
    const lobes = [2, 3, 5].map((count) => ({
      count,
      depth: random.between(0, 0.4) / count,
      turn: random.next(),
    }));
    const [centreX, centreY] = toPx(bed.grid, at);
    // However small it is, a lump covers the pixel that it lies on.
    const radius = Math.max(0.75, sizeMm / 2 / mmPerPx);
    const reach = 1.5 * radius;
    const writer = new SpanWriter();
    for (let row = Math.max(0, Math.floor(centreY - reach)); row < Math.min(height, centreY + reach); row++) {
      for (
        let column = Math.max(0, Math.floor(centreX - reach));
        column < Math.min(width, centreX + reach);
        column++
      ) {
        const [x, y] = [column + 0.5 - centreX, row + 0.5 - centreY];
        const angle = Math.atan2(y, x);
        const rim = lobes.reduce(
          (sum, lobe) => sum + lobe.depth * Math.sin(lobe.count * (angle + 7 * lobe.turn)),
          1,
        );
        const outward = Math.hypot(x, y) / Math.max(0.75, radius * rim);
        if (outward >= 1) continue;
        const index = row * width + column;
        if (!this.#beneathUm.has(index)) this.#beneathUm.set(index, bed.heightUm[index]);
        bed.heightUm[index] += heightUm * Math.sqrt(1 - outward ** 2);
        bed.material[index] = Material.debris;
        writer.add(row, column, column + 1, 1);
      }
    }
    const spans = writer.finish();
    bed.disturb(spans);
    bed.mark({ ...origin, kind: "debris", spans });
  }
}
