import type { Spans } from "./spans.ts";

const KEPT = 16;

/** What was made of the last few masks. Most come again in the next frame, so callers share results and must not change them. */
export class RecentMasks<Result> {
  /** The latest first. */
  #kept: { spans: Spans; key: string; result: Result }[] = [];

  /** `key` stands for whatever else the result depends on. */
  resultFor(spans: Spans, make: () => Result, key = ""): Result {
    const isSame = (other: Spans): boolean =>
      other.length === spans.length && other.every((value, at) => value === spans[at]);
    const entry = this.#kept.find((old) => old.key === key && isSame(old.spans)) ?? {
      spans,
      key,
      result: make(),
    };
    this.#kept = [...new Set([entry, ...this.#kept])].slice(0, KEPT);
    return entry.result;
  }
}
