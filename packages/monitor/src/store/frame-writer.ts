import { type Moment, type Phase, sumBy } from "@bedtwin/scene";
import type { FramePicture } from "./records.ts";
import type { Store } from "./store.ts";
import { DiskSpaceCheck } from "./disk-space.ts";

/** Writes one build's frames to the store as they came, and warns before the disk fills. */
export class FrameWriter {
  readonly #store: Store;
  readonly #buildId: number;
  readonly #onNote?: (note: string) => void;
  readonly #gauge: DiskSpaceCheck;
  readonly #phases = new Set<Phase>();

  constructor(store: Store, buildId: number, onNote?: (note: string) => void) {
    this.#store = store;
    this.#buildId = buildId;
    this.#onNote = onNote;
    this.#gauge = new DiskSpaceCheck(store.folder);
  }

  keep(moment: Moment, pictures: FramePicture[], layerCount: number): Promise<void> {
    const bytes = sumBy(pictures, ({ data }) => data.length);
    const layersLeft = Math.max(0, layerCount - moment.layer);
    const warning = this.#gauge.warning(bytes * this.#phases.add(moment.phase).size * layersLeft);
    if (warning) this.#onNote?.(warning);
    return this.#store.pictures.add(this.#buildId, moment, pictures);
  }
}
