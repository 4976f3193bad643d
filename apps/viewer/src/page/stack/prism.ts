import type { Grid } from "@bedtwin/scene";
import earcut from "earcut";
import { BufferAttribute, BufferGeometry } from "three";
import type { Polygon, Ring } from "../../server/api.ts";

/** Walls that meet at less than about 50 degrees are shaded as one curve. */
const SMOOTH_COSINE = 0.65;

type Vector = [x: number, y: number];

/** Outlines raised from height 0 to 1, in bed millimetres. It has no floor: the camera stays above the plate. */
export function prism(polygons: Polygon[], grid: Grid): BufferGeometry {
  const positions: number[] = [];
  const facings: number[] = [];
  const indices: number[] = [];
  const vertex = (at: Vector, z: number, [x, y]: Vector, isTop: boolean): number => {
    const scale = 127 / (Math.hypot(x, y) || 1);
    facings.push(x * scale, y * scale, isTop ? 127 : 0, 0);
    return positions.push(at[0], at[1], z) / 3 - 1;
  };
  const post = (at: Vector, facing: Vector): number => {
    vertex(at, 0, facing, false);
    return vertex(at, 1, facing, false) - 1;
  };

  for (const polygon of polygons) {
    const rings = polygon.map((ring) => onBed(ring, grid));
    const tops: number[] = [];
    for (const ring of rings) {
      // Each is as long as its side, so that a short side, whose direction is mostly noise, counts for little.
      const outwards = ring.map(([x, y], side): Vector => {
        const [nextX, nextY] = ring[(side + 1) % ring.length];
        return [nextY - y, x - nextX];
      });
      const posts = ring.map((corner, side) => {
        const [before, after] = [outwards.at(side - 1)!, outwards[side]];
        const between: Vector = [before[0] + after[0], before[1] + after[1]];
        tops.push(vertex(corner, 1, between, true));
        if (cosine(before, after) < SMOOTH_COSINE)
          return { end: post(corner, before), start: post(corner, after) };
        const shared = post(corner, between);
        return { end: shared, start: shared };
      });
      posts.forEach(({ start }, side) => {
        const { end } = posts[(side + 1) % posts.length];
        indices.push(start, end, end + 1, start, end + 1, start + 1);
      });
    }
    let points = 0;
    const holes = rings.slice(0, -1).map((ring) => (points += ring.length));
    for (const index of earcut(rings.flat(2), holes)) indices.push(tops[index]);
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(positions), 3))
    .setAttribute("facing", new BufferAttribute(new Int8Array(facings), 4, true))
    .setIndex(indices);
}

/** A ring's corners in bed millimetres. */
export function onBed(ring: Ring, { height, mmPerPx }: Grid): Vector[] {
  return Array.from({ length: ring.length / 2 }, (_, at) => [
    ring[2 * at] * mmPerPx,
    (height - ring[2 * at + 1]) * mmPerPx,
  ]);
}

function cosine(a: Vector, b: Vector): number {
  return (a[0] * b[0] + a[1] * b[1]) / (Math.hypot(...a) * Math.hypot(...b));
}
