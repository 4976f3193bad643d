import type { Mesh } from "../solid.ts";

/** Makes a mesh of loose triangles, nine numbers each, by sharing the corners that are equal. */
export function weldCorners(corners: Float32Array | Float64Array): Mesh {
  const triangles = new Uint32Array(corners.length / 3);
  const vertices = new Float64Array(corners.length);
  const shift = Math.clz32(triangles.length + 1);
  const table = new Int32Array(2 ** (32 - shift)).fill(-1);
  const point = new Float64Array(3);
  const words = new Int32Array(point.buffer);
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    // Adding zero turns -0 into 0.
    const x = (point[0] = corners[3 * corner] + 0);
    const y = (point[1] = corners[3 * corner + 1] + 0);
    const z = (point[2] = corners[3 * corner + 2] + 0);
    let slot = hash(words[0] ^ words[1], words[2] ^ words[3], words[4] ^ words[5]) >>> shift;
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

/** For each chosen vertex, an earlier one within reach that stands for itself, or else the vertex itself. */
export function nearVertices(vertices: Float64Array, chosen: Uint32Array, reach: number): Uint32Array {
  const near = chosen.slice();
  const shift = Math.clz32(chosen.length + 1);
  // The vertices that stand for themselves, in one list for each slot that cubic cells hash to.
  const heads = new Int32Array(2 ** (32 - shift)).fill(-1);
  const links = new Int32Array(chosen.length);
  const cellsPerMm = 1 / (6 * reach);
  const cell = (vertex: number, axis: number, offset: number): number =>
    Math.floor((vertices[3 * vertex + axis] + offset) * cellsPerMm + 0.37) | 0;
  const findNear = (vertex: number): number => {
    // Cells are wider than the reach, so each axis has one or two to look in.
    for (let corner = 0; corner < 8; corner++) {
      const x = cell(vertex, 0, corner & 1 ? reach : -reach);
      if (corner & 1 && x === cell(vertex, 0, -reach)) continue;
      const y = cell(vertex, 1, corner & 2 ? reach : -reach);
      if (corner & 2 && y === cell(vertex, 1, -reach)) continue;
      const z = cell(vertex, 2, corner & 4 ? reach : -reach);
      if (corner & 4 && z === cell(vertex, 2, -reach)) continue;
      for (let at = heads[hash(x, y, z) >>> shift]; at >= 0; at = links[at]) {
        if (distance(vertices, vertex, chosen[at]) <= reach) return chosen[at];
      }
    }
    return vertex;
  };
  for (let at = 0; at < chosen.length; at++) {
    const vertex = chosen[at];
    if ((near[at] = findNear(vertex)) !== vertex) continue;
    const slot = hash(cell(vertex, 0, 0), cell(vertex, 1, 0), cell(vertex, 2, 0)) >>> shift;
    links[at] = heads[slot];
    heads[slot] = at;
  }
  return near;
}

/** A mesh in which the chosen vertices that lie within reach of each other are one; the same mesh if none do. */
export function weldNear(mesh: Mesh, chosen: Uint32Array, reach: number): Mesh {
  const near = nearVertices(mesh.vertices, chosen, reach);
  if (near.every((vertex, at) => vertex === chosen[at])) return mesh;
  const numbers = new Uint32Array(mesh.vertices.length / 3).map((_, vertex) => vertex);
  chosen.forEach((vertex, at) => (numbers[vertex] = near[at]));
  return compact({ ...mesh, triangles: mesh.triangles.map((vertex) => numbers[vertex]) });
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
