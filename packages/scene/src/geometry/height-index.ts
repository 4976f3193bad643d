import type { Mesh } from "./solid.ts";

/** Only a mesh that is flat but for rounding would ask for more, and its sums would overflow. */
const MOST_BANDS_PER_MM = 1e12;

/** Finds the triangles or beams near any height, from equal bands that each list those reaching into them. */
export class HeightIndex {
  readonly #bottom: number;
  readonly #bandsPerMm: number;
  readonly #starts: Int32Array;
  readonly #members: Uint32Array;

  /** `ranges` has the lowest and the highest point of each item in turn. */
  constructor(ranges: Float64Array, bottom: number, top: number) {
    const count = ranges.length / 2;
    let totalReach = 0;
    for (let at = 0; at < ranges.length; at += 2) totalReach += ranges[at + 1] - ranges[at];
    // With bands half as tall as the mean item, each item is listed about three times, and a plane cuts about two
    // thirds of its band's items.
    const bandsPerMm =
      totalReach > 0 ? Math.min((2 * count) / totalReach, count / (top - bottom), MOST_BANDS_PER_MM) : 0;
    const starts = new Int32Array(Math.floor(Math.max(0, top - bottom) * bandsPerMm) + 2);
    const bands = bandsOf(ranges, bottom, bandsPerMm);
    // An item joins the count at its first band, and leaves it after its last.
    for (let at = 0; at < bands.length; at += 2) {
      starts[bands[at]]++;
      starts[bands[at + 1]]--;
    }
    for (let band = 0, items = 0, total = 0; band < starts.length; band++) {
      items += starts[band];
      starts[band] = total += items;
    }
    const members = listMembers(bands, starts);
    this.#bottom = bottom;
    this.#bandsPerMm = bandsPerMm;
    this.#starts = starts;
    this.#members = members;
  }

  /** Every item that a plane at this height cuts, and a few that it does not. */
  near(z: number): Uint32Array {
    const band = Math.floor((z - this.#bottom) * this.#bandsPerMm);
    if (!(band >= 0 && band < this.#starts.length - 1)) return this.#members.subarray(0, 0);
    return this.#members.subarray(this.#starts[band], this.#starts[band + 1]);
  }
}

/** The first band of each item, and the one after its last. A flat item has none. */
function bandsOf(ranges: Float64Array, bottom: number, bandsPerMm: number): Int32Array {
  const bands = new Int32Array(ranges.length);
  for (let at = 0; at < ranges.length; at += 2) {
    if (ranges[at] === ranges[at + 1]) continue;
    bands[at] = (ranges[at] - bottom) * bandsPerMm;
    bands[at + 1] = (((ranges[at + 1] - bottom) * bandsPerMm) | 0) + 1;
  }
  return bands;
}

/** Takes where each band's list ends, and leaves where it starts. */
function listMembers(bands: Int32Array, ends: Int32Array): Uint32Array {
  const members = new Uint32Array(ends[ends.length - 1]);
  for (let at = bands.length - 2; at >= 0; at -= 2) {
    for (let band = bands[at], end = bands[at + 1]; band < end; band++) members[--ends[band]] = at >> 1;
  }
  return members;
}

export function triangleRanges({ vertices, triangles }: Mesh): Float64Array {
  const ranges = new Float64Array((2 * triangles.length) / 3);
  for (let at = 0, into = 0; at < triangles.length; at += 3) {
    const a = vertices[3 * triangles[at] + 2];
    const b = vertices[3 * triangles[at + 1] + 2];
    const c = vertices[3 * triangles[at + 2] + 2];
    ranges[into++] = Math.min(a, b, c);
    ranges[into++] = Math.max(a, b, c);
  }
  return ranges;
}
