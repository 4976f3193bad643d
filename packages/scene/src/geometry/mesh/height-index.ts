import type { Mesh } from "../solid.ts";

/** Only a mesh that is flat but for rounding would ask for more, and its sums would overflow. */
const MOST_BANDS_PER_MM = 1e12;

/** Finds the triangles near any height, from equal bands that each list the triangles reaching into them. */
export class HeightIndex {
  readonly #bottom: number;
  readonly #bandsPerMm: number;
  readonly #starts: Uint32Array;
  readonly #members: Uint32Array;

  constructor({ vertices, triangles }: Mesh, bottom: number, top: number) {
    const count = triangles.length / 3;
    const reach = new Float64Array(2 * count);
    let totalReach = 0;
    for (let triangle = 0; triangle < count; triangle++) {
      const a = vertices[3 * triangles[3 * triangle] + 2];
      const b = vertices[3 * triangles[3 * triangle + 1] + 2];
      const c = vertices[3 * triangles[3 * triangle + 2] + 2];
      const low = (reach[2 * triangle] = Math.min(a, b, c) - bottom);
      const high = (reach[2 * triangle + 1] = Math.max(a, b, c) - bottom);
      totalReach += high - low;
    }
    // Bands half as tall as the mean triangle list each one three times, and two in three that they list are cut.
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

  /** Every triangle that a plane at this height cuts, and a few that it does not. */
  near(z: number): Uint32Array {
    const band = Math.floor((z - this.#bottom) * this.#bandsPerMm);
    if (!(band >= 0 && band < this.#starts.length - 1)) return this.#members.subarray(0, 0);
    return this.#members.subarray(this.#starts[band], this.#starts[band + 1]);
  }
}
