import {
  combineSpans,
  connectedRegions,
  countPixels,
  uniteDisjointSpans,
  type Grid,
  intersectSpans,
  mapSpans,
  measureSpans,
  nearestRun,
  NOTHING,
  paintSpans,
  pixelsByValue,
  rowsOf,
  shiftSpans,
  SpanReader,
  type Spans,
  SpanWriter,
  splitSpans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { UNPLANNED } from "../../result.ts";
import { resolutionOf } from "../resolution.ts";

/** Says which part each piece of metal belongs to, following parts from layer to layer. */
export class Attributor {
  readonly #grid: Grid;
  /** Part ids by pixel; all zero between calls. */
  readonly #ids: Uint16Array;
  #lastSeen = NOTHING;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#ids = new Uint16Array(grid.width * grid.height);
  }

  /** Gives metal the ids of the planned parts, or `UNPLANNED`. The surest evidence is tried first. */
  attribute(metal: Spans, planned: Spans): Spans {
    const { tolerancePx } = resolutionOf(this.#grid);
    const plannedPixels = pixelsByValue(planned);
    const claimed: Spans[] = [];
    let blobs = connectedRegions(metal);

    blobs = this.#claim(blobs, planned, tolerancePx, claimed);
    if (blobs.length > 0) {
      const stillPlanned = mapSpans(this.#lastSeen, (id) => (plannedPixels.has(id) ? id : 0));
      blobs = this.#claim(blobs, stillPlanned, 0, claimed);
    }
    let seen = uniteDisjointSpans(claimed);
    if (blobs.length > 0) seen = uniteSpans([seen, ...this.#matchJumpedParts(blobs, planned, seen)]);

    this.#lastSeen = seen;
    return blobs.length === 0 ? seen : combineSpans(seen, metal, (id) => id || UNPLANNED);
  }

  /** Moves the blobs that lie on or near these parts into `claimed`, and returns the others. */
  #claim(blobs: Spans[], parts: Spans, reachPx: number, claimed: Spans[]): Spans[] {
    paintSpans(parts, this.#ids, this.#grid.width);
    const left = blobs.filter((blob) => {
      let owners = this.#idsNear(blob, 0);
      for (let reach = 1; owners.size === 0 && reach <= reachPx; reach++) owners = this.#idsNear(blob, reach);
      if (owners.size === 0) return true;
      const [owner] = owners;
      claimed.push(owners.size === 1 ? mapSpans(blob, () => owner) : divide(blob, parts, owners));
      return false;
    });
    paintSpans(parts, this.#ids, this.#grid.width, 0);
    return left;
  }

  #idsNear(blob: Spans, reach: number): Set<number> {
    const { width, height } = this.#grid;
    const ids = this.#ids;
    const found = new Set<number>();
    let last = 0;
    for (const run = new SpanReader(blob); run.next();) {
      const start = Math.max(0, run.start - reach);
      const end = Math.min(width, run.end + reach);
      for (let row = Math.max(0, run.row - reach); row <= run.row + reach && row < height; row++) {
        for (let pixel = row * width + start, stop = row * width + end; pixel < stop; pixel++) {
          if (ids[pixel] !== last && ids[pixel] !== 0) found.add((last = ids[pixel]));
        }
      }
    }
    return found;
  }

  /** A part that shows next to nothing takes the nearest stray metal of its own shape: it has jumped. */
  #matchJumpedParts(strays: Spans[], planned: Spans, seen: Spans): Spans[] {
    const grid = this.#grid;
    const { patchPixels } = resolutionOf(grid);
    let free = strays.filter((blob) => countPixels(blob) >= patchPixels);
    if (free.length === 0) return [];
    const seenPixels = pixelsByValue(seen);
    const found: Spans[] = [];
    for (const [id, part] of splitSpans(planned)) {
      if ((seenPixels.get(id) ?? 0) > 0.1 * countPixels(part)) continue;
      // A part of several islands jumps as several blobs.
      const candidates = free.length > 1 ? [...free, uniteSpans(free)] : free;
      const [match] = candidates
        .map((blob) => ({ blob, distance: jumpBetween(part, blob, grid) }))
        .filter(({ distance }) => distance < Infinity)
        .sort((a, b) => a.distance - b.distance);
      if (!match) continue;
      found.push(mapSpans(match.blob, () => id));
      free = free.includes(match.blob) ? free.filter((blob) => blob !== match.blob) : [];
    }
    return found;
  }
}

/** How far a part must have moved to become this blob, or infinity if their shapes differ. */
function jumpBetween(part: Spans, blob: Spans, grid: Grid): number {
  const [partPixels, blobPixels] = [countPixels(part), countPixels(blob)];
  if (blobPixels < partPixels / 2 || blobPixels > 2 * partPixels) return Infinity;
  const [from, to] = [part, blob].map((mask) => measureSpans(mask, grid).centroid);
  const [columns, rows] = [(to[0] - from[0]) / grid.mmPerPx, (from[1] - to[1]) / grid.mmPerPx];
  const shared = countPixels(
    intersectSpans(blob, shiftSpans(part, grid, Math.round(columns), Math.round(rows))),
  );
  return shared >= (partPixels + blobPixels - shared) / 2 ? Math.hypot(columns, rows) : Infinity;
}

/** Shares a blob among parts: each pixel goes to the part whose section is nearest. */
function divide(blob: Spans, parts: Spans, owners: Set<number>): Spans {
  const sections = mapSpans(parts, (id) => (owners.has(id) ? id : 0));
  const beside = rowsOf(sections, blob);
  const rest = subtractSpans(blob, beside);
  const writer = new SpanWriter();
  for (const run = new SpanReader(rest); run.next();) {
    for (let column = run.start; column < run.end; column++) {
      writer.add(run.row, column, column + 1, nearestRun(sections, column, run.row).value);
    }
  }
  return uniteSpans([intersectSpans(beside, blob), writer.finish()]);
}
