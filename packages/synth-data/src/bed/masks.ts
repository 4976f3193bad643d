import { SpanReader, type Spans, SpanWriter } from "@bedtwin/scene";

/** Visits a mask run by run, as ranges of pixel indices. The loop over pixels stays with the caller, where it is fast. */
export function forEachRun(
  spans: Spans,
  width: number,
  visit: (first: number, end: number, row: number, value: number) => void,
): void {
  for (const run = new SpanReader(spans); run.next();) {
    const origin = run.row * width;
    visit(origin + run.start, origin + run.end, run.row, run.value);
  }
}

/** The pixels of a mask at which `values` is at least `low` and at most `high`. */
export function whereBetween(
  spans: Spans,
  width: number,
  values: Uint8Array | Float32Array,
  low: number,
  high = Infinity,
): Spans {
  const writer = new SpanWriter();
  forEachRun(spans, width, (first, end, row, value) => {
    const origin = row * width;
    for (let index = first; index < end; index++) {
      const start = index;
      while (index < end && values[index] >= low && values[index] <= high) index++;
      if (index > start) writer.add(row, start - origin, index - origin, value);
    }
  });
  return writer.finish();
}
