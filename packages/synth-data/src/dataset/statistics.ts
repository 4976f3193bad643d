import type { SampleRecord } from "./formats/format.ts";
import type { Split } from "./recipe-schema.ts";
import { CLASSES, type ObjectClass } from "./sample.ts";

/** Where one bin of the size histograms ends and the next begins. */
export const SIZE_BINS_MM = [0.5, 1, 2, 4, 8, 16, 32, 64];

export interface SplitCounts {
  builds: number;
  samples: number;
  /** Samples with no defect, not even a faint one. */
  healthy: number;
}

export interface ClassCounts {
  /** The samples of each split in which it is visible. */
  samples: Partial<Record<Split, number>>;
  /** Visible objects, their pixels, and how many fall in each bin of size. */
  objects: number;
  pixels: number;
  sizes: number[];
  /** Objects that are too faint to see. */
  ignored: number;
}

/** What a dataset holds, in numbers. */
export class DatasetStatistics {
  readonly splits: Partial<Record<Split, SplitCounts>> = {};
  readonly classes = Object.fromEntries(
    CLASSES.slice(1).map((name): [string, ClassCounts] => [
      name,
      { samples: {}, objects: 0, pixels: 0, sizes: [0, ...SIZE_BINS_MM].fill(0), ignored: 0 },
    ]),
  ) as Record<ObjectClass, ClassCounts>;
  pixels = 0;
  #build: number | undefined;

  /** Samples come build by build. */
  add({ split, build, width, height, objects }: SampleRecord): void {
    const counts = (this.splits[split] ??= { builds: 0, samples: 0, healthy: 0 });
    if (build !== this.#build) counts.builds++;
    this.#build = build;
    counts.samples++;
    if (objects.every(({ cause }) => cause === null)) counts.healthy++;
    this.pixels += width * height;

    const shown = new Set<ClassCounts>();
    for (const { class: name, visible, areaPx, sizeMm } of objects) {
      const own = this.classes[name];
      if (!visible) {
        own.ignored++;
        continue;
      }
      shown.add(own);
      own.objects++;
      own.pixels += areaPx;
      own.sizes[SIZE_BINS_MM.filter((edge) => edge <= sizeMm).length]++;
    }
    for (const { samples } of shown) samples[split] = (samples[split] ?? 0) + 1;
  }
}
