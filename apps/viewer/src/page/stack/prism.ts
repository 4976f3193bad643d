import type { Grid } from "@bedtwin/scene";
import earcut from "earcut";
import { BufferAttribute, BufferGeometry } from "three";
import type { Polygon } from "../../server/api.ts";

/** Walls that meet at less than about 50 degrees are shaded as one curve. */
const SMOOTH_COSINE = 0.65;

/** Outlines raised from height 0 to 1, in bed millimetres. It has no floor: the camera stays above the plate. */
export function prism(polygons: Polygon[], grid: Grid): BufferGeometry {
  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];
  const vertex = (
    x: number,
    y: number,
    z: number,
    normalX: number,
    normalY: number,
    normalZ: number,
  ): number => {
    positions.push(x, y, z);
    return normals.push(normalX * 127, normalY * 127, normalZ * 127, 0) / 4 - 1;
  };
  const post = (x: number, y: number, normalX: number, normalY: number): number => {
    const length = Math.hypot(normalX, normalY);
    vertex(x, y, 0, normalX / length, normalY / length, 0);
    return vertex(x, y, 1, normalX / length, normalY / length, 0) - 1;
  };

  for (const polygon of polygons) {
    const rings = polygon.map((ring) =>
      ring.map((px, at) => (at % 2 ? grid.height - px : px) * grid.mmPerPx),
    );
    const points = rings.flat();
    const first = positions.length / 3;
    for (let at = 0; at < points.length; at += 2) vertex(points[at], points[at + 1], 1, 0, 0, 1);
    let before = 0;
    const holes = rings.slice(0, -1).map((ring) => (before += ring.length / 2));
    for (const index of earcut(points, holes)) indices.push(first + index);

    for (const ring of rings) {
      const sides = outwardNormals(ring);
      const posts = sides.map(([x, y], side) => {
        const [lastX, lastY] = sides.at(side - 1)!;
        const [atX, atY] = [ring[side * 2], ring[side * 2 + 1]];
        if (x * lastX + y * lastY < SMOOTH_COSINE)
          return { end: post(atX, atY, lastX, lastY), start: post(atX, atY, x, y) };
        const shared = post(atX, atY, x + lastX, y + lastY);
        return { end: shared, start: shared };
      });
      posts.forEach(({ start }, side) => {
        const { end } = posts[(side + 1) % posts.length];
        indices.push(start, end, end + 1, start, end + 1, start + 1);
      });
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(new Float32Array(positions), 3))
    .setAttribute("facing", new BufferAttribute(new Int8Array(normals), 4, true))
    .setIndex(indices);
}

function outwardNormals(ring: number[]): [number, number][] {
  return Array.from({ length: ring.length / 2 }, (_, side) => {
    const next = (side * 2 + 2) % ring.length;
    const [dx, dy] = [ring[next] - ring[side * 2], ring[next + 1] - ring[side * 2 + 1]];
    const length = Math.hypot(dx, dy) || 1;
    return [dy / length, -dx / length];
  });
}
