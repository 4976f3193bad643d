import { combineSpans, countPixels, type Spans } from "@bedtwin/scene";

/** Intersection over union, pooled over the pixels of many pairs of masks. */
export class Overlap {
  #both = 0;
  #either = 0;

  add(seen: Spans, expected: Spans): void {
    const both = countPixels(combineSpans(seen, expected, (a, b) => a && b));
    this.#both += both;
    this.#either += countPixels(seen) + countPixels(expected) - both;
  }

  /** 1 if every mask was empty. */
  get iou(): number {
    return this.#either === 0 ? 1 : this.#both / this.#either;
  }
}
