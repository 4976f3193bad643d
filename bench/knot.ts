import type { Mesh } from "@bedtwin/scene";

/** A fluted tube, knotted so that a section has up to a dozen outlines. It has twice `along` times `around` triangles. */
export function knot(along: number, around: number): Mesh {
  const vertices: number[] = [];
  const triangles: number[] = [];
  for (let step = 0; step < along; step++) {
    const t = (2 * Math.PI * step) / along;
    const [turn, wind] = [2 * t, 5 * t];
    for (let side = 0; side < around; side++) {
      const angle = (2 * Math.PI * side) / around;
      const thickness = 5 + 0.5 * Math.sin(8 * angle + 20 * t);
      const radius = 30 + 12 * Math.cos(wind) + thickness * Math.cos(angle);
      // The knot's own axis lies along y.
      vertices.push(
        radius * Math.cos(turn),
        12 * Math.sin(wind) + thickness * Math.sin(angle),
        radius * Math.sin(turn),
      );
      const [a, b, c, d] = [0, 1, 2, 3].map(
        (corner) => ((step + (corner >> 1)) % along) * around + ((side + (corner & 1)) % around),
      );
      triangles.push(a, b, d, a, d, c);
    }
  }
  return { vertices: Float64Array.from(vertices, Math.fround), triangles: Uint32Array.from(triangles) };
}

export function binaryStl({ vertices, triangles }: Mesh): Buffer {
  const count = triangles.length / 3;
  const stl = Buffer.alloc(84 + 50 * count);
  stl.writeUInt32LE(count, 80);
  for (let corner = 0; corner < triangles.length; corner++) {
    const at = 96 + 50 * Math.floor(corner / 3) + 12 * (corner % 3);
    for (let axis = 0; axis < 3; axis++)
      stl.writeFloatLE(vertices[3 * triangles[corner] + axis], at + 4 * axis);
  }
  return stl;
}
