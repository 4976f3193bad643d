import type { Mesh } from "../solid.ts";

/** Makes a mesh of loose triangles, nine numbers each, by sharing the corners that are equal. */
export function weldCorners(corners: Float32Array | Float64Array): Mesh {
  const triangles = new Uint32Array(corners.length / 3);
  const vertices = new Float64Array(corners.length);
  const shift = Math.clz32(triangles.length + 1);
  const table = new Int32Array(2 ** (32 - shift)).fill(-1);
  const rounded = new Float32Array(3);
  const words = new Int32Array(rounded.buffer);
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    // Adding zero turns -0 into 0.
    const x = (rounded[0] = corners[3 * corner] + 0);
    const y = (rounded[1] = corners[3 * corner + 1] + 0);
    const z = (rounded[2] = corners[3 * corner + 2] + 0);
    let slot = hash(words[0], words[1], words[2]) >>> shift;
    let vertex = table[slot];
    while (
      vertex >= 0 &&
      (vertices[3 * vertex] !== x || vertices[3 * vertex + 1] !== y || vertices[3 * vertex + 2] !== z)
    ) {
      vertex = table[(slot = (slot + 1) & (table.length - 1))];
    }
    if (vertex < 0) {
      vertex = table[slot] = count++;
      vertices[3 * vertex] = x;
      vertices[3 * vertex + 1] = y;
      vertices[3 * vertex + 2] = z;
    }
    triangles[corner] = vertex;
  }
  return { vertices: vertices.slice(0, 3 * count), triangles };
}

function hash(x: number, y: number, z: number): number {
  const first = Math.imul(x ^ (x >>> 16), 0x85ebca6b) ^ y;
  const second = Math.imul(first ^ (first >>> 15), 0xc2b2ae35) ^ z;
  return Math.imul(second ^ (second >>> 15), 0x9e3779b1);
}

/** Maps each chosen vertex that lies within reach of an earlier one, itself not mapped, to that one. */
export function nearVertices(
  vertices: Float64Array,
  chosen: Iterable<number>,
  reach: number,
): Map<number, number> {
  const near = new Map<number, number>();
  const cells = new Map<number, number[]>();
  // Cells are twice the reach wide, so eight of them hold all that is near a point.
  const cellOf = (vertex: number, corner: number): number => {
    const along = (axis: number): number =>
      Math.floor(vertices[3 * vertex + axis] / (2 * reach) + (corner < 0 ? 0 : ((corner >> axis) & 1) - 0.5));
    return hash(along(0) | 0, along(1) | 0, along(2) | 0) >> 2;
  };
  for (const vertex of chosen) {
    const isNear = (other: number): boolean => distance(vertices, vertex, other) <= reach;
    let found: number | undefined;
    for (let corner = 0; corner < 8 && found === undefined; corner++) {
      found = cells.get(cellOf(vertex, corner))?.find(isNear);
    }
    if (found !== undefined) near.set(vertex, found);
    else if (cells.get(cellOf(vertex, -1))?.push(vertex) === undefined)
      cells.set(cellOf(vertex, -1), [vertex]);
  }
  return near;
}

function distance(vertices: Float64Array, a: number, b: number): number {
  return Math.sqrt(
    (vertices[3 * a] - vertices[3 * b]) ** 2 +
      (vertices[3 * a + 1] - vertices[3 * b + 1]) ** 2 +
      (vertices[3 * a + 2] - vertices[3 * b + 2]) ** 2,
  );
}

/** A copy without the triangles that use a vertex twice, nor the vertices that no triangle uses. */
export function compact(mesh: Mesh): Mesh {
  const numbers = new Int32Array(mesh.vertices.length / 3).fill(-1);
  const vertices = new Float64Array(mesh.vertices.length);
  const triangles = new Uint32Array(mesh.triangles.length);
  const source = mesh.triangles;
  let [vertexCount, length] = [0, 0];
  for (let at = 0; at < source.length; at += 3) {
    if (source[at] === source[at + 1] || source[at] === source[at + 2] || source[at + 1] === source[at + 2])
      continue;
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = source[corner];
      if (numbers[vertex] < 0) {
        for (let axis = 0; axis < 3; axis++)
          vertices[3 * vertexCount + axis] = mesh.vertices[3 * vertex + axis];
        numbers[vertex] = vertexCount++;
      }
      triangles[length++] = numbers[vertex];
    }
  }
  return { vertices: vertices.subarray(0, 3 * vertexCount), triangles: triangles.subarray(0, length) };
}
