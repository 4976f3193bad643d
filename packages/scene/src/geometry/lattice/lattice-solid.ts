import { HeightIndex } from "../height-index.ts";
import { NumberList } from "../number-list.ts";
import type { Bounds, Placement, Point3, Section, Solid } from "../solid.ts";
import { compose, type Matrix, placementMatrix } from "../transform.ts";
import { cutPrimitive } from "./cut-primitive.ts";
import { BALL, HALF_BALL, type Lattice, type Plane, PRIMITIVE_SIZE } from "./lattice.ts";

/** A section is the cut just below its height. */
const JUST_BELOW_MM = 1e-9;

/** A lattice under any affine map. The cutting plane is carried into the lattice's coordinates, where beams are round. */
export class LatticeSolid implements Solid {
  readonly boundsMm: Bounds;
  readonly vertexCount: number;
  readonly #lattice: Lattice;
  readonly #matrix: Matrix;
  #index: HeightIndex | undefined;

  constructor(lattice: Lattice, matrix: Matrix) {
    this.#lattice = lattice;
    this.#matrix = matrix;
    this.vertexCount = lattice.length / PRIMITIVE_SIZE;
    const ranges = [0, 1, 2].map((axis) => this.#ranges(axis));
    this.boundsMm = [
      ranges.map((range) => range.reduce((a, b) => Math.min(a, b), Infinity)) as Point3,
      ranges.map((range) => range.reduce((a, b) => Math.max(a, b), -Infinity)) as Point3,
    ];
  }

  section(zMm: number): Section {
    const z = zMm - JUST_BELOW_MM;
    const [xx, xy, xz, yx, yy, yz, zx, zy, zz, dx, dy, dz] = this.#matrix;
    const stretch = Math.hypot(xz, yz, zz);
    const plane: Plane = { normal: [xz / stretch, yz / stretch, zz / stretch], offset: (z - dz) / stretch };
    this.#index ??= new HeightIndex(this.#ranges(2), this.boundsMm[0][2], this.boundsMm[1][2]);
    const edges = new NumberList();
    for (const primitive of this.#index.near(z)) {
      const corners = cutPrimitive(this.#lattice, primitive * PRIMITIVE_SIZE, plane);
      const xs = corners.map(([x, y, z]) => x * xx + y * yx + z * zx + dx);
      const ys = corners.map(([x, y, z]) => x * xy + y * yy + z * zy + dy);
      addAnticlockwise(xs, ys, edges);
    }
    return edges.view();
  }

  place(placement: Placement): Solid {
    return new LatticeSolid(this.#lattice, compose(this.#matrix, placementMatrix(placement)));
  }

  /** The lowest and the highest coordinate of each primitive along one axis. */
  #ranges(axis: number): Float64Array {
    const lattice = this.#lattice;
    const [x, y, z, origin] = [0, 3, 6, 9].map((row) => this.#matrix[row + axis]);
    const ballReach = Math.hypot(x, y, z);
    const ranges = new Float64Array(2 * this.vertexCount);
    for (let at = 0, into = 0; at < lattice.length; at += PRIMITIVE_SIZE, into += 2) {
      const start = lattice[at] * x + lattice[at + 1] * y + lattice[at + 2] * z + origin;
      const rise = lattice[at + 3] * x + lattice[at + 4] * y + lattice[at + 5] * z;
      const [length, radius, endRadius] = [lattice[at + 6], lattice[at + 7], lattice[at + 8]];
      const discReach = Math.sqrt(Math.max(0, ballReach * ballReach - rise * rise));
      if (length === BALL || length === HALF_BALL) {
        ranges[into] = start - radius * (length === BALL || rise < 0 ? ballReach : discReach);
        ranges[into + 1] = start + radius * (length === BALL || rise > 0 ? ballReach : discReach);
      } else {
        const end = start + rise * length;
        ranges[into] = Math.min(start - radius * discReach, end - endRadius * discReach);
        ranges[into + 1] = Math.max(start + radius * discReach, end + endRadius * discReach);
      }
    }
    return ranges;
  }
}

function addAnticlockwise(xs: number[], ys: number[], edges: NumberList): void {
  let turn = 0;
  for (let at = 2; at < xs.length; at++)
    turn += (xs[at - 1] - xs[0]) * (ys[at] - ys[0]) - (xs[at] - xs[0]) * (ys[at - 1] - ys[0]);
  if (turn < 0) for (const values of [xs, ys]) values.reverse();
  for (let at = 0, last = xs.length - 1; at < xs.length; last = at++) {
    edges.push(xs[last]);
    edges.push(ys[last]);
    edges.push(xs[at]);
    edges.push(ys[at]);
  }
}
