import { clamp, type Point, SpanWriter, toPx } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { type Bed, GRAIN_UM } from "./bed.ts";
import { forEachRun } from "./masks.ts";
import type { EventOrigin, HeightPatch, Lump } from "./stroke.ts";
import { Material } from "./surface.ts";

/** Loose lumps and scars that appear on the powder behind the blade, and last until the next stroke. */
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
    const { heightUm, material } = this.#bed;
    for (const [index, beneathUm] of this.#beneathUm) {
      if (material[index] !== Material.melt && material[index] !== Material.support)
        heightUm[index] = beneathUm;
    }
    this.#beneathUm.clear();
  }

  /** Reshapes fresh powder, except where a part lies too near under it. */
  scar({ spans: all, heightUm, ...origin }: EventOrigin & HeightPatch): void {
    const bed = this.#bed;
    const { width } = bed.grid;
    const writer = new SpanWriter();
    forEachRun(all, width, (first, end, row) => {
      for (let index = first; index < end; index++) {
        const coverUm = bed.planeUm + bed.heightUm[index] + heightUm[index] - bed.metalUm[index];
        if (bed.material[index] !== Material.powder || (bed.owner[index] !== 0 && coverUm < GRAIN_UM))
          continue;
        this.#raise(index, heightUm[index], Material.scarred);
        writer.add(row, index - row * width, index - row * width + 1, 1);
      }
    });
    const spans = writer.finish();
    bed.disturb(spans);
    bed.mark({ ...origin, kind: "anomaly", spans });
  }

  /** Lays down a shard with flat facets, about `sizeMm` across. */
  drop({ at, sizeMm, heightUm, ...origin }: Lump): void {
    const bed = this.#bed;
    const { width, height, mmPerPx } = bed.grid;
    const random = new Random(this.#seed, "lump", origin.key);
    const facets = facetsOf(random);
    const [centreX, centreY] = toPx(bed.grid, at);
    // However small it is, a lump covers the pixel that it lies on.
    const radius = Math.max(0.75, sizeMm / 2 / mmPerPx);
    const reach = 2 * radius;
    const writer = new SpanWriter();
    for (let row = Math.max(0, Math.floor(centreY - reach)); row < Math.min(height, centreY + reach); row++) {
      for (
        let column = Math.max(0, Math.floor(centreX - reach));
        column < Math.min(width, centreX + reach);
        column++
      ) {
        const [x, y] = [column + 0.5 - centreX, row + 0.5 - centreY];
        const outward = Math.max(...facets.map(([across, down]) => x * across + y * down)) / radius;
        if (outward >= 1 && Math.hypot(x, y) >= 0.75) continue;
        this.#raise(row * width + column, heightUm * clamp(1.6 * (1 - outward), 0.2, 1), Material.debris);
        writer.add(row, column, column + 1, 1);
      }
    }
    const spans = writer.finish();
    bed.disturb(spans);
    bed.mark({ ...origin, kind: "debris", spans });
  }

  #raise(index: number, byUm: number, into: number): void {
    const { heightUm, material } = this.#bed;
    if (!this.#beneathUm.has(index)) this.#beneathUm.set(index, heightUm[index]);
    heightUm[index] += byUm;
    material[index] = into;
  }
}

/** The sides of an oblong polygon with about the unit circle's area: each one's direction over its distance. */
function facetsOf(random: Random): Point[] {
  const [count, turn, stretch] = [
    random.integer(5, 8),
    random.between(0, 2 * Math.PI),
    random.between(1, 1.35),
  ];
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return Array.from({ length: count }, (_, side) => {
    const angle = (2 * Math.PI * (side + random.between(-0.25, 0.25))) / count;
    const distance = random.between(0.8, 1.12);
    const [along, across] = [Math.cos(angle) / stretch / distance, (Math.sin(angle) * stretch) / distance];
    return [along * cos - across * sin, along * sin + across * cos];
  });
}
