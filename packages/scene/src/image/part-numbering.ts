import { InputError } from "../errors.ts";
import { uniteSpans } from "../masks/combine.ts";
import { connectedRegions } from "../masks/regions.ts";
import {
  mapSpans,
  MAX_PART_ID,
  paintSpans,
  SpanReader,
  type Spans,
  SUPPORT,
  valuesIn,
} from "../masks/spans.ts";
import { type ReferenceImage, WHITE } from "./reference.ts";

/**
 * Gives the parts in one build's references their ids, layer after layer. Once the build has shown two values,
 * values are ids. Until then each connected region is a part, and keeps the id of the region beneath it.
 */
export class PartNumbering {
  readonly #values = new Set<number>();
  /** The id that each pixel last had, which carries a part over missing layers. */
  #lastIds = new Uint16Array();
  #newestId: number | undefined;

  /** Showing the whole build beforehand keeps its ids in the layers where one part stands alone. */
  constructor(preview: Iterable<Spans> = []) {
    for (const spans of preview) this.#note(spans);
  }

  /** Call this in layer order. */
  label({ width, height, spans, hasIds }: ReferenceImage): Spans {
    this.#note(spans);
    if (hasIds || this.#values.size !== 1) return spans;
    if (this.#lastIds.length !== width * height) this.#lastIds = new Uint16Array(width * height);

    const regions = connectedRegions(spans);
    if (regions.length > MAX_PART_ID) {
      const problem = `A reference has ${regions.length} separate regions, over the limit of ${MAX_PART_ID} parts`;
      throw new InputError("bad-reference", `${problem}; use masks without dithering or noise`);
    }
    const ids: number[] = [];
    const taken = new Set<number>();
    const overlaps = regions.flatMap((region, index) =>
      [...this.#idsBeneath(region, width)].map(([id, pixels]) => ({ index, id, pixels })),
    );
    for (const { index, id } of overlaps.sort((a, b) => b.pixels - a.pixels)) {
      if (ids[index] === undefined && !taken.has(id)) taken.add((ids[index] = id));
    }
    return uniteSpans(
      regions.map((region, index) => {
        const id = ids[index] ?? this.#newId(taken);
        paintSpans(region, this.#lastIds, width, id);
        return mapSpans(region, (value) => id | (value & SUPPORT));
      }),
    );
  }

  /** Takes back a layer that was labelled before a restart, so that the parts above it keep their ids. */
  recall({ width, height, spans }: ReferenceImage): void {
    if (this.#lastIds.length !== width * height) this.#lastIds = new Uint16Array(width * height);
    const ids = mapSpans(spans, (value) => value & MAX_PART_ID);
    paintSpans(ids, this.#lastIds, width);
    for (const id of valuesIn(ids)) this.#newestId = Math.max(this.#newestId ?? 0, id);
  }

  #note(spans: Spans): void {
    for (const run = new SpanReader(spans); this.#values.size < 2 && run.next();)
      this.#values.add(run.value & MAX_PART_ID);
  }

  #idsBeneath(region: Spans, width: number): Map<number, number> {
    const pixels = new Map<number, number>();
    const lastIds = this.#lastIds;
    for (const run = new SpanReader(region); run.next();) {
      const end = run.row * width + run.end;
      for (let pixel = run.row * width + run.start; pixel < end;) {
        const start = pixel;
        while (pixel < end && lastIds[pixel] === lastIds[start]) pixel++;
        if (lastIds[start] !== 0)
          pixels.set(lastIds[start], (pixels.get(lastIds[start]) ?? 0) + pixel - start);
      }
    }
    return pixels;
  }

  /** Counts up from the image's own value, so that a lone part 7 stays 7; white is a colour, and starts at 1. */
  #newId(taken: Set<number>): number {
    const [value] = this.#values;
    let id = this.#newestId ?? (value === WHITE || value === 0 ? 0 : value - 1);
    do id = (id % MAX_PART_ID) + 1;
    while (taken.has(id));
    taken.add((this.#newestId = id));
    return id;
  }
}
