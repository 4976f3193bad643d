import { combineSpans, countPixels, type Spans } from "@bedtwin/scene";
import type { Confusion } from "../confusion.ts";

/** How masks of metal agree with those expected, pooled over the pixels of many pairs. */
export class Overlap {
  #both = 0;
  #seen = 0;
  #expected = 0;

  add(seen: Spans, expected: Spans): void {
    this.#both += countPixels(combineSpans(seen, expected, (a, b) => a && b));
    this.#seen += countPixels(seen);
    this.#expected += countPixels(expected);
  }

  /** Intersection over union; 1 if every mask was empty. */
  get iou(): number {
    const either = this.#seen + this.#expected - this.#both;
    return either === 0 ? 1 : this.#both / either;
  }

  confusion(allPixels: number): Confusion<"powder" | "metal"> {
    const [extra, missed] = [this.#seen - this.#both, this.#expected - this.#both];
    const counts = [
      [allPixels - this.#expected - extra, extra],
      [missed, this.#both],
    ];
    return { labels: ["powder", "metal"], counts };
  }
}
