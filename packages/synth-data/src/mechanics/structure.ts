import { ElasticSolver } from "./solver/elastic-solver.ts";
import { shrinkForces } from "./solver/element.ts";
import { type Range, VoxelMesh } from "./solver/mesh.ts";
import { SUPPORT_STIFFNESS, type Voxels } from "./voxels.ts";

/** A part on a rigid plate, built one layer of voxels at a time. Each is born free of stress. */
export class Structure {
  readonly mesh: VoxelMesh;
  readonly solver: ElasticSolver;
  /** Of each element, as a share of the solid's. */
  readonly stiffness: Float64Array;
  /** The share of each element that is the part. */
  readonly metal: Float64Array;
  /** How many layers stand when each element becomes joined to the plate; 0 if it never does. */
  readonly joinedAt: Uint16Array;
  /** The elements that each layer joins to the plate: its own, and any below that lay loose in the powder. */
  readonly #joined: number[][] = [];
  readonly #poisson: number;
  readonly #standing: Float64Array;

  constructor({ size, metal, support }: Voxels, poisson: number) {
    const mesh = (this.mesh = new VoxelMesh(size, (voxel) => metal[voxel] + support[voxel] > 0));
    this.solver = new ElasticSolver(mesh, poisson);
    this.#poisson = poisson;
    this.metal = new Float64Array(mesh.elementCount).map((_, at) => metal[mesh.voxels[at]]);
    this.stiffness = this.metal.map((share, at) => share + SUPPORT_STIFFNESS * support[mesh.voxels[at]]);
    this.#standing = new Float64Array(mesh.elementCount);

    const joinedAt = (this.joinedAt = new Uint16Array(mesh.elementCount));
    for (let layers = 1; layers <= size[2]; layers++) {
      const joined: number[] = [];
      const join = (element: number): boolean => {
        if (element >= mesh.firstElement[layers] || joinedAt[element] > 0) return false;
        joinedAt[element] = layers;
        return joined.push(element) > 0;
      };
      for (let element = mesh.firstElement[layers - 1]; element < mesh.firstElement[layers]; element++) {
        const below = mesh.elementAt(mesh.coordinate(element, 0), mesh.coordinate(element, 1), layers - 2);
        if (joinedAt[element] === 0 && (layers === 1 || joinedAt[below] > 0)) mesh.flood(element, join);
      }
      this.#joined.push(joined);
    }
  }

  /** A vector of zeros, with x, y and z for each node. */
  vector(): Float64Array {
    return new Float64Array(3 * this.mesh.nodeCount);
  }

  /** A value of each element in some layers, or 0 for those that the plate does not hold yet. The next call overwrites it. */
  standing(values: Float64Array, layers: Range): Float64Array {
    const [standing, joinedAt, top] = [this.#standing, this.joinedAt, layers[1]];
    const [first, end] = this.mesh.elementsIn(layers);
    for (let element = first; element < end; element++) {
      standing[element] = joinedAt[element] > 0 && joinedAt[element] <= top ? values[element] : 0;
    }
    return standing;
  }

  /** Readies the solver for so many layers, of which the lowest `rigid` ones are taken to be as stiff as the plate. */
  assemble(layers: number, rigid = 0): void {
    this.solver.assemble(this.standing(this.stiffness, [rigid, layers]), [rigid, layers]);
  }

  /** Whether the topmost of so many layers adds any of the part. */
  addsMetal(layers: number): boolean {
    return this.#joined[layers - 1].some((element) => this.metal[element] > 0);
  }

  /** Adds the forces with which the topmost of so many layers shrinks by a unit strain. */
  addShrinkage(layers: number, forces: Float64Array): void {
    const outward = shrinkForces(this.#poisson);
    for (const element of this.#joined[layers - 1]) {
      for (let corner = 0; corner < 8; corner++) {
        const at = 3 * this.mesh.nodeOf(element, corner);
        for (let axis = 0; axis < 3; axis++) {
          forces[at + axis] += ((corner >> axis) & 1 ? 1 : -1) * outward[axis] * this.metal[element];
        }
      }
    }
  }
}
