import type { GreyImage, Spans } from "@bedtwin/scene";

/** Reads a frame under masks on the bed. Both measures are NaN of a mask too small to have them. */
export class Picture {
  readonly #data: Uint8Array;
  readonly #perRow: number;
  readonly #perColumn: number;

  /** `transposed` says that the image has the bed's rows and columns swapped. */
  constructor({ width, data }: GreyImage, transposed: boolean) {
    this.#data = data;
    [this.#perRow, this.#perColumn] = transposed ? [1, width] : [width, 1];
  }

  grey(mask: Spans): number {
    return this.#mean(mask, false);
  }

  /** The mean step between neighbouring pixels. */
  roughness(mask: Spans): number {
    return this.#mean(mask, true);
  }

  #mean(mask: Spans, ofSteps: boolean): number {
    const [data, next] = [this.#data, this.#perColumn];
    let sum = 0;
    let count = 0;
    for (let at = 0; at < mask.length; at += 4) {
      const length = mask[at + 2] - mask[at + 1] - Number(ofSteps);
      for (
        let pixel = mask[at] * this.#perRow + mask[at + 1] * next, left = length;
        left > 0;
        left--, pixel += next
      )
        sum += ofSteps ? Math.abs(data[pixel] - data[pixel + next]) : data[pixel];
      count += length;
    }
    return sum / count;
  }
}
