import { addElasticForces, elementMatrix, stiffestMode } from "./element.ts";
import { type GridSize, VoxelMesh } from "./mesh.ts";
import { SkylineCholesky } from "./skyline.ts";

/** The roots of the smoother's polynomial (Chebyshev's, of the fourth kind), as shares of the stiffest mode. */
const SMOOTHING_ROOTS = [0.9045, 0.3455];
/** A mesh with more nodes is never worth solving directly. */
const MOST_DIRECT_NODES = 1200;

/** One mesh of a multigrid hierarchy. Each has voxels twice as wide as the last, as stiff as the mean of their eight. */
export class MultigridLevel {
  readonly mesh: VoxelMesh;
  /** Of each element, as a share of the solid's. 0 leaves it out. */
  readonly stiffness: Float64Array;
  /** The first so many entries of a vector are in use. */
  length = 0;
  readonly #poisson: number;
  readonly #matrix: Float64Array;
  readonly #stiffestMode: number;
  /** By node. It is 0 for one that is held or not yet built, which keeps it still. */
  readonly #inverseDiagonal: Float64Array;
  readonly #resisted: Float64Array;
  #elementCount = 0;
  #direct: SkylineCholesky | undefined;
  #coarsening: Coarsening | undefined;

  constructor(mesh: VoxelMesh, poisson: number) {
    this.mesh = mesh;
    this.stiffness = new Float64Array(mesh.elementCount);
    this.#poisson = poisson;
    this.#matrix = elementMatrix(poisson);
    this.#stiffestMode = stiffestMode(poisson);
    this.#inverseDiagonal = new Float64Array(mesh.nodeCount);
    this.#resisted = new Float64Array(3 * mesh.nodeCount);
  }

  /** Takes in `stiffness`, for the lowest layers. The plate holds its nodes from `heldFromX` on. */
  prepare(layers: number, heldFromX: number, directCost: number): void {
    const { mesh, stiffness } = this;
    const { corners, positions } = mesh;
    const nodeCount = mesh.firstNode[layers + 1];
    const count = (this.#elementCount = mesh.firstElement[layers]);
    this.length = 3 * nodeCount;
    const diagonal = this.#inverseDiagonal.fill(0);
    for (let at = 0; at < 4 * count; at++) {
      diagonal[corners[at]] += stiffness[at >> 2];
      diagonal[corners[at] + 1] += stiffness[at >> 2];
    }
    const scale = this.#matrix[0] * this.#stiffestMode;
    for (let node = 0; node < nodeCount; node++) {
      const isHeld = node < mesh.firstNode[1] && positions[3 * node] >= heldFromX;
      diagonal[node] = isHeld || diagonal[node] === 0 ? 0 : 1 / (scale * diagonal[node]);
    }

    this.#direct = undefined;
    if (nodeCount <= MOST_DIRECT_NODES) {
      const free = [...Array(nodeCount).keys()].filter((node) => diagonal[node] > 0);
      const direct = new SkylineCholesky(mesh, stiffness, layers, free);
      if (direct.cost <= directCost) return void (this.#direct = direct.factorise(this.#matrix));
    }
    const { level, parents } = (this.#coarsening ??= new Coarsening(mesh, this.#poisson));
    level.stiffness.fill(0);
    for (let element = 0; element < count; element++)
      level.stiffness[parents[element]] += stiffness[element] / 4;
    level.prepare(Math.ceil(layers / 2), Math.floor(heldFromX / 2), directCost);
  }

  /** Sets `forces` to what it takes to hold a displacement. */
  resist(displacement: Float64Array, forces: Float64Array): Float64Array {
    forces.fill(0, 0, this.length);
    addElasticForces(
      this.mesh.corners,
      this.stiffness,
      this.#elementCount,
      this.#poisson,
      displacement,
      forces,
    );
    return forces;
  }

  /** Sets `displacement` to an estimate of what the forces cause: one V-cycle. */
  estimate(forces: Float64Array, displacement: Float64Array): void {
    displacement.fill(0, 0, this.length);
    if (this.#direct) return this.#direct.solve(forces, displacement);
    const resisted = this.#resisted.fill(0, 0, this.length);
    for (const root of SMOOTHING_ROOTS) {
      this.#smooth(forces, displacement, root);
      this.resist(displacement, resisted);
    }
    this.#coarsening!.correct(forces, resisted, displacement, this.#inverseDiagonal, this.length / 3);
    for (const root of SMOOTHING_ROOTS) {
      this.resist(displacement, resisted);
      this.#smooth(forces, displacement, root);
    }
  }

  #smooth(forces: Float64Array, displacement: Float64Array, root: number): void {
    const [resisted, inverseDiagonal, weight] = [this.#resisted, this.#inverseDiagonal, 1 / root];
    for (let at = 0, node = 0, end = this.length; at < end; at += 3, node++) {
      const step = weight * inverseDiagonal[node];
      displacement[at] += step * (forces[at] - resisted[at]);
      displacement[at + 1] += step * (forces[at + 1] - resisted[at + 1]);
      displacement[at + 2] += step * (forces[at + 2] - resisted[at + 2]);
    }
  }
}

/** The next coarser level, and the linear interpolation between it and a mesh. */
class Coarsening {
  readonly level: MultigridLevel;
  /** The coarse element that each fine one lies in. */
  readonly parents: Int32Array;
  /** Each fine node is the mean of 1, 2, 4 or 8 coarse ones: `#sources`, from `#firstSource[node]` on. */
  readonly #firstSource: Int32Array;
  readonly #sources: Int32Array;
  readonly #forces: Float64Array;
  readonly #displacement: Float64Array;

  constructor(fine: VoxelMesh, poisson: number) {
    const size = fine.size.map((side) => Math.ceil(side / 2)) as GridSize;
    const half = (element: number, axis: number): number => fine.coordinate(element, axis) >> 1;
    const voxels = fine.voxels.map((_, at) => half(at, 0) + size[0] * (half(at, 1) + size[1] * half(at, 2)));
    const filled = new Uint8Array(size[0] * size[1] * size[2]);
    for (const voxel of voxels) filled[voxel] = 1;
    const mesh = new VoxelMesh(size, (voxel) => filled[voxel] === 1);
    this.level = new MultigridLevel(mesh, poisson);
    this.parents = voxels.map((_, at) => mesh.elementAt(half(at, 0), half(at, 1), half(at, 2)));

    const sources: number[] = [];
    const { positions } = fine;
    this.#firstSource = new Int32Array(fine.nodeCount + 1);
    for (let node = 0, at = 0; node < fine.nodeCount; this.#firstSource[++node] = sources.length, at += 3) {
      for (let z = positions[at + 2] >> 1; 2 * z <= positions[at + 2] + 1; z++) {
        for (let y = positions[at + 1] >> 1; 2 * y <= positions[at + 1] + 1; y++) {
          for (let x = positions[at] >> 1; 2 * x <= positions[at] + 1; x++)
            sources.push(3 * mesh.nodeAt(x, y, z));
        }
      }
    }
    this.#sources = new Int32Array(sources);
    this.#forces = new Float64Array(3 * mesh.nodeCount);
    this.#displacement = new Float64Array(3 * mesh.nodeCount);
  }

  /** Adds the coarse mesh's answer to the forces that are not yet resisted, at the nodes where `isFree` is not 0. */
  correct(
    forces: Float64Array,
    resisted: Float64Array,
    displacement: Float64Array,
    isFree: Float64Array,
    nodeCount: number,
  ): void {
    const [first, sources, moved] = [this.#firstSource, this.#sources, this.#displacement];
    const gathered = this.#forces.fill(0, 0, this.level.length);
    for (let node = 0, at = 0; node < nodeCount; node++, at += 3) {
      if (isFree[node] === 0) continue;
      const share = 1 / (first[node + 1] - first[node]);
      const x = share * (forces[at] - resisted[at]);
      const y = share * (forces[at + 1] - resisted[at + 1]);
      const z = share * (forces[at + 2] - resisted[at + 2]);
      for (let source = first[node]; source < first[node + 1]; source++) {
        gathered[sources[source]] += x;
        gathered[sources[source] + 1] += y;
        gathered[sources[source] + 2] += z;
      }
    }
    this.level.estimate(gathered, moved);
    for (let node = 0, at = 0; node < nodeCount; node++, at += 3) {
      if (isFree[node] === 0) continue;
      const share = 1 / (first[node + 1] - first[node]);
      for (let source = first[node]; source < first[node + 1]; source++) {
        displacement[at] += share * moved[sources[source]];
        displacement[at + 1] += share * moved[sources[source] + 1];
        displacement[at + 2] += share * moved[sources[source] + 2];
      }
    }
  }
}
