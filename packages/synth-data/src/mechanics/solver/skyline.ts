import type { Range, VoxelMesh } from "./mesh.ts";

/** A body that nothing holds has no stiffness against rigid motion, and gets this share of the diagonal. */
const LEAST_STIFFNESS = 1e-11;

/** A direct solver for a small mesh: Cholesky's factor, with each row kept from its first entry to the diagonal. */
export class SkylineCholesky {
  /** About how many multiplications `factorise` takes. */
  readonly cost: number = 0;
  readonly #mesh: VoxelMesh;
  readonly #stiffness: Float64Array;
  readonly #elements: number[] = [];
  /** The free nodes, along the mesh's longest side, which keeps the rows short. */
  readonly #order: number[];
  /** Each node's place in that order, or -1. */
  readonly #rank: Int32Array;
  /** For each row, its first column, and where its column 0 would be stored. */
  readonly #first: Int32Array;
  readonly #origin: Int32Array;
  readonly #work: Float64Array;
  #factor = new Float64Array();

  constructor(mesh: VoxelMesh, stiffness: Float64Array, layers: Range, freeNodes: number[]) {
    this.#mesh = mesh;
    this.#stiffness = stiffness;
    const sides = [mesh.size[0], mesh.size[1], layers[1] - layers[0]];
    const [major, minor] = [0, 1, 2].sort((a, b) => sides[b] - sides[a]);
    const key = (node: number): number =>
      mesh.positions[3 * node + major] * 2 ** 16 + mesh.positions[3 * node + minor];
    this.#order = freeNodes.sort((a, b) => key(a) - key(b));
    const rank = (this.#rank = new Int32Array(mesh.nodeCount).fill(-1));
    for (const [place, node] of this.#order.entries()) rank[node] = place;

    const lowest = new Int32Array(freeNodes.length).fill(freeNodes.length);
    const [firstElement, end] = mesh.elementsIn(layers);
    for (let element = firstElement; element < end; element++) {
      if (stiffness[element] === 0) continue;
      this.#elements.push(element);
      let least = freeNodes.length;
      for (let corner = 0; corner < 8; corner++) {
        const place = rank[mesh.nodeOf(element, corner)];
        if (place >= 0 && place < least) least = place;
      }
      for (let corner = 0; corner < 8; corner++) {
        const place = rank[mesh.nodeOf(element, corner)];
        if (place >= 0 && least < lowest[place]) lowest[place] = least;
      }
    }
    const rows = 3 * freeNodes.length;
    [this.#first, this.#origin, this.#work] = [
      new Int32Array(rows),
      new Int32Array(rows),
      new Float64Array(rows),
    ];
    for (let row = 0, stored = 0; row < rows; row++) {
      const first = (this.#first[row] = 3 * lowest[Math.floor(row / 3)]);
      this.#origin[row] = stored - first;
      stored += row - first + 1;
      this.cost += (row - first) ** 2 / 2;
    }
  }

  factorise(elementMatrix: Float64Array): this {
    const [first, origin] = [this.#first, this.#origin];
    const factor = (this.#factor = this.#assemble(elementMatrix));
    for (let row = 0; row < first.length; row++) {
      const own = origin[row];
      for (let column = first[row]; column <= row; column++) {
        const other = origin[column];
        const entry = factor[own + column];
        let rest = entry;
        for (let at = Math.max(first[row], first[column]); at < column; at++)
          rest -= factor[own + at] * factor[other + at];
        factor[own + column] =
          column < row
            ? rest / factor[other + column]
            : Math.sqrt(Math.max(rest, 0) + LEAST_STIFFNESS * entry);
      }
    }
    return this;
  }

  /** Sets the displacement of the free nodes. */
  solve(forces: Float64Array, displacement: Float64Array): void {
    const [first, origin, factor, work, order] = [
      this.#first,
      this.#origin,
      this.#factor,
      this.#work,
      this.#order,
    ];
    for (let row = 0; row < work.length; row++) {
      const own = origin[row];
      let rest = forces[3 * order[Math.floor(row / 3)] + (row % 3)];
      for (let at = first[row]; at < row; at++) rest -= factor[own + at] * work[at];
      work[row] = rest / factor[own + row];
    }
    for (let row = work.length - 1; row >= 0; row--) {
      const own = origin[row];
      const value = work[row] / factor[own + row];
      for (let at = first[row]; at < row; at++) work[at] -= factor[own + at] * value;
      displacement[3 * order[Math.floor(row / 3)] + (row % 3)] = value;
    }
  }

  #assemble(elementMatrix: Float64Array): Float64Array<ArrayBuffer> {
    const origin = this.#origin;
    const matrix = new Float64Array((origin.at(-1) ?? 0) + origin.length);
    const rows = new Int32Array(24);
    for (const element of this.#elements) {
      const stiffness = this.#stiffness[element];
      for (let at = 0; at < 24; at++)
        rows[at] = 3 * this.#rank[this.#mesh.nodeOf(element, Math.floor(at / 3))] + (at % 3);
      for (let a = 0; a < 24; a++) {
        for (let b = 0; b < 24; b++) {
          if (rows[b] >= 0 && rows[b] <= rows[a])
            matrix[origin[rows[a]] + rows[b]] += stiffness * elementMatrix[24 * a + b];
        }
      }
    }
    return matrix;
  }
}
