import type { Grid } from "@bedtwin/scene";
import earcut from "earcut";
import { BufferAttribute, BufferGeometry } from "three";
import type { Polygon, Ring } from "../../server/api.ts";

/** Walls that meet at less than about 50 degrees are shaded as one curve. */
const SMOOTH_COSINE = 0.65;
/** At most: one in the top face, and two in each of its walls. */
const VERTICES_PER_CORNER = 5;

type Vector = [x: number, y: number];

/**
 * Outlines raised from height 0 to 1, in bed millimetres. It has no floor: the camera stays above the plate.
 * It makes no object for a corner, as that garbage was half of what a jump of the slider left behind.
 */
export function prism(polygons: Polygon[], { height, mmPerPx }: Grid): BufferGeometry {
  const corners = polygons.flat().reduce((sum, ring) => sum + ring.length / 2, 0);
  const vertices = new Vertices(VERTICES_PER_CORNER * corners);
  const indices: number[] = [];
  const wall = (start: number, end: number): unknown =>
    indices.push(start, end, end + 1, start, end + 1, start + 1);

  for (const polygon of polygons) {
    const points = Float64Array.from(polygon.flat());
    for (let at = 0; at < points.length; at += 2) {
      points[at] *= mmPerPx;
      points[at + 1] = (height - points[at + 1]) * mmPerPx;
    }
    const tops: number[] = [];
    const ringStarts: number[] = [];
    for (const { length } of polygon) {
      const ring = points.subarray(2 * tops.length, 2 * tops.length + length);
      ringStarts.push(tops.length);
      let [firstEnd, start] = [0, 0];
      for (let at = 0; at < length; at += 2) {
        const x = ring[at];
        const y = ring[at + 1];
        // The sides' outward directions are as long as they are, so that a short one, mostly noise, counts for little.
        const beforeX = y - ring[(at + length - 1) % length];
        const beforeY = ring[(at + length - 2) % length] - x;
        const afterX = ring[(at + 3) % length] - y;
        const afterY = x - ring[(at + 2) % length];
        tops.push(vertices.add(x, y, 1, beforeX + afterX, beforeY + afterY, true));
        const lengths = Math.sqrt((beforeX ** 2 + beforeY ** 2) * (afterX ** 2 + afterY ** 2));
        const isSharp = beforeX * afterX + beforeY * afterY < SMOOTH_COSINE * lengths;
        const end = isSharp
          ? vertices.post(x, y, beforeX, beforeY)
          : vertices.post(x, y, beforeX + afterX, beforeY + afterY);
        if (at === 0) firstEnd = end;
        else wall(start, end);
        start = isSharp ? vertices.post(x, y, afterX, afterY) : end;
      }
      wall(start, firstEnd);
    }
    for (const index of earcut(points, ringStarts.slice(1))) indices.push(tops[index]);
  }
  return vertices.geometry().setIndex(indices);
}

/** Each has a place, and the direction that its wall faces. */
class Vertices {
  readonly #positions: Float32Array;
  readonly #facings: Int8Array;
  #count = 0;

  constructor(most: number) {
    this.#positions = new Float32Array(3 * most);
    this.#facings = new Int8Array(4 * most);
  }

  add(x: number, y: number, z: number, outX: number, outY: number, isTop = false): number {
    const at = this.#count++;
    const scale = 127 / (Math.sqrt(outX ** 2 + outY ** 2) || 1);
    this.#positions[3 * at] = x;
    this.#positions[3 * at + 1] = y;
    this.#positions[3 * at + 2] = z;
    this.#facings[4 * at] = outX * scale;
    this.#facings[4 * at + 1] = outY * scale;
    this.#facings[4 * at + 2] = isTop ? 127 : 0;
    return at;
  }

  /** A wall's foot, whose index it returns, and then its head. */
  post(x: number, y: number, outX: number, outY: number): number {
    this.add(x, y, 0, outX, outY);
    return this.add(x, y, 1, outX, outY) - 1;
  }

  geometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new BufferAttribute(this.#positions.slice(0, 3 * this.#count), 3))
      .setAttribute("facing", new BufferAttribute(this.#facings.slice(0, 4 * this.#count), 4, true));
  }
}

/** A ring's corners in bed millimetres. */
export function onBed(ring: Ring, { height, mmPerPx }: Grid): Vector[] {
  return Array.from({ length: ring.length / 2 }, (_, at) => [
    ring[2 * at] * mmPerPx,
    (height - ring[2 * at + 1]) * mmPerPx,
  ]);
}
