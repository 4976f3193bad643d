import type { Range, VoxelMesh } from "./mesh.ts";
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
   * Makes the structure to solve: some layers of the mesh, with each element's stiffness as a share of the solid's.
   * Their underside is held from `heldFromX` on, and with Infinity nowhere.
   */
  assemble(stiffness: Float64Array, layers: Range, heldFromX = 0): void {
    const [first, end] = this.#level.mesh.elementsIn(layers);
    this.#level.stiffness.set(stiffness.subarray(first, end), first);
    this.#level.prepare(layers, heldFromX, DIRECT_COST.least + DIRECT_COST.perElement * (end - first));
  }

  /**
   * Sets the `displacement` of those layers, with about this relative error in the energy norm, and returns the square of
   * that norm. `forces` is left with what is unbalanced, which includes what the underside has to bear. The error is
   * relative to `leastEnergy` if that is more, so that forces which hardly matter take little work.
   */
  solve(forces: Float64Array, displacement: Float64Array, tolerance: number, leastEnergy = 0): number {
    const [level, direction, work] = [this.#level, this.#direction, this.#work];
    const { entries } = level;
    const [first, end] = entries;
    displacement.fill(0, first, end);
    level.estimate(forces, direction);
    const energy = dot(forces, direction, entries);
    const goal = tolerance ** 2 * Math.max(energy, leastEnergy);
    for (let iteration = 0, error = energy; error > goal && iteration < MOST_ITERATIONS; iteration++) {
      const step = error / dot(direction, level.resist(direction, work), entries);
      for (let at = first; at < end; at++) {
        displacement[at] += step * direction[at];
        forces[at] -= step * work[at];
      }
      level.estimate(forces, work);
      const kept = dot(forces, work, entries) / error;
      for (let at = first; at < end; at++) direction[at] = work[at] + kept * direction[at];
      error *= kept;
    }
    return energy;
  }
}

function dot(a: Float64Array, b: Float64Array, [first, end]: Range): number {
  let sum = 0;
  for (let at = first | 0; at < end; at++) sum += a[at] * b[at];
  return sum;
}
