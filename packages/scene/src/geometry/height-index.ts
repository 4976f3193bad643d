import type { Mesh } from "./solid.ts";

/** Only a mesh that is flat but for rounding would ask for more, and its sums would overflow. */
const MOST_BANDS_PER_MM = 1e12;

/** Finds the triangles or beams near any height, from equal bands that each list those reaching into them. */
export class HeightIndex {
  readonly #bottom: number;
  readonly #bandsPerMm: number;
  readonly #starts: Uint32Array;
  readonly #members: Uint32Array;

  /** `ranges` has the lowest and the highest point of each item in turn. */
  constructor(ranges: Float64Array, bottom: number, top: number) {
    const count = ranges.length / 2;
    const reach = new Float64Array(ranges.length);
    let totalReach = 0;
    for (let at = 0; at < ranges.length; at += 2) {
      reach[at] = ranges[at] - bottom;
      reach[at + 1] = ranges[at + 1] - bottom;
      totalReach += reach[at + 1] - reach[at];
    }
    // With bands half as tall as the mean item, each item is listed about three times, and a plane cuts about two
    // thirds of its band's items.
    const bandsPerMm =
      totalReach > 0 ? Math.min((2 * count) / totalReach, count / (top - bottom), MOST_BANDS_PER_MM) : 0;
    const starts = new Uint32Array(Math.floor(Math.max(0, top - bottom) * bandsPerMm) + 2);
    for (let at = 0; at < reach.length; at += 2) {
      if (reach[at] === reach[at + 1]) continue;
      const last = (reach[at + 1] * bandsPerMm) | 0;
      for (let band = (reach[at] * bandsPerMm) | 0; band <= last; band++) starts[band]++;
    }
    for (let band = 1; band < starts.length; band++) starts[band] += starts[band - 1];
    const members = new Uint32Array(starts[starts.length - 1]);
    for (let at = reach.length - 2; at >= 0; at -= 2) {
      if (reach[at] === reach[at + 1]) continue;
      const last = (reach[at + 1] * bandsPerMm) | 0;
      for (let band = (reach[at] * bandsPerMm) | 0; band <= last; band++) members[--starts[band]] = at >> 1;
    }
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
