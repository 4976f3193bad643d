import type { VoxelMesh } from "./mesh.ts";
import { MultigridLevel } from "./multigrid.ts";

const MOST_ITERATIONS = 400;
/** The coarsest mesh is solved directly, in at most so many multiplications, and so many more for each fine element. */
const DIRECT_COST = { least: 300_000, perElement: 600 };

/**
 * Linear elasticity on voxels, by conjugate gradients with a multigrid preconditioner and no stored matrix.
 * Lengths are in voxels, and stresses in units of Young's modulus. Vectors have x, y and z by node.
 */
export class ElasticSolver {
  readonly #level: MultigridLevel;
  readonly #direction: Float64Array;
  readonly #work: Float64Array;

  constructor(mesh: VoxelMesh, poisson: number) {
    this.#level = new MultigridLevel(mesh, poisson);
    this.#direction = new Float64Array(3 * mesh.nodeCount);
    this.#work = new Float64Array(3 * mesh.nodeCount);
  }

  /**
   * Makes the structure to solve: the lowest layers of the mesh, with each element's stiffness as a share of the
   * solid's. The plate holds it from `heldFromX` on, and with Infinity nowhere.
   */
  assemble(stiffness: Float64Array, layers: number, heldFromX = 0): void {
    const count = this.#level.mesh.firstElement[layers];
    this.#level.stiffness.set(stiffness.subarray(0, count));
    this.#level.prepare(layers, heldFromX, DIRECT_COST.least + DIRECT_COST.perElement * count);
  }

  /** Sets `displacement`, with about this relative error in the energy norm. `forces` is left with what is unbalanced. */
  solve(forces: Float64Array, displacement: Float64Array, tolerance: number): void {
    const [level, direction, work] = [this.#level, this.#direction, this.#work];
    const { length } = level;
    displacement.fill(0);
    level.estimate(forces, direction);
    let error = dot(forces, direction, length);
    const goal = tolerance ** 2 * error;
    for (let iteration = 0; error > goal && iteration < MOST_ITERATIONS; iteration++) {
      const step = error / dot(direction, level.resist(direction, work), length);
      for (let at = 0; at < length; at++) {
        displacement[at] += step * direction[at];
        forces[at] -= step * work[at];
      }
      level.estimate(forces, work);
      const kept = dot(forces, work, length) / error;
      for (let at = 0; at < length; at++) direction[at] = work[at] + kept * direction[at];
      error *= kept;
    }
  }
}

function dot(a: Float64Array, b: Float64Array, length: number): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += a[at] * b[at];
  return sum;
}
