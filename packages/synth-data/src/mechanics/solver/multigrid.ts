import { addElasticForces, elementMatrix, stiffestMode } from "./element.ts";
import { type GridSize, type Range, VoxelMesh } from "./mesh.ts";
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
  /** The entries of a vector that are in use. */
  entries: Range = [0, 0];
  readonly #poisson: number;
  readonly #matrix: Float64Array;
  readonly #stiffestMode: number;
  /** By node. It is 0 for one that is held or not yet built, which keeps it still. */
  readonly #inverseDiagonal: Float64Array;
  readonly #resisted: Float64Array;
  #elements: Range = [0, 0];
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

  /** Takes in `stiffness`, for some layers. The nodes under them are held from `heldFromX` on. */
  prepare(layers: Range, heldFromX: number, directCost: number): void {
    const { mesh, stiffness } = this;
    const { corners, positions } = mesh;
    const [firstNode, endNode] = mesh.nodesIn(layers);
    const [first, end] = (this.#elements = mesh.elementsIn(layers));
    this.entries = [3 * firstNode, 3 * endNode];
    const diagonal = this.#inverseDiagonal.fill(0, firstNode, endNode);
    for (let at = 4 * first; at < 4 * end; at++) {
      diagonal[corners[at]] += stiffness[at >> 2];
      diagonal[corners[at] + 1] += stiffness[at >> 2];
    }
    const scale = this.#matrix[0] * this.#stiffestMode;
    const firstAbove = mesh.firstNode[layers[0] + 1];
    for (let node = firstNode; node < endNode; node++) {
      const isHeld = node < firstAbove && positions[3 * node] >= heldFromX;
      diagonal[node] = isHeld || diagonal[node] === 0 ? 0 : 1 / (scale * diagonal[node]);
    }

    this.#direct = undefined;
    if (endNode - firstNode <= MOST_DIRECT_NODES) {
      const nodes = Array.from({ length: endNode - firstNode }, (_, at) => firstNode + at);
      const direct = new SkylineCholesky(
        mesh,
        stiffness,
        layers,
        nodes.filter((node) => diagonal[node] > 0),
      );
      if (direct.cost <= directCost) return void (this.#direct = direct.factorise(this.#matrix));
    }
    const { level, parents } = (this.#coarsening ??= new Coarsening(mesh, this.#poisson));
    const coarse: Range = [Math.floor(layers[0] / 2), Math.ceil(layers[1] / 2)];
    level.stiffness.fill(0, ...level.mesh.elementsIn(coarse));
    for (let element = first; element < end; element++)
      level.stiffness[parents[element]] += stiffness[element] / 4;
    level.prepare(coarse, Math.floor(heldFromX / 2), directCost);
  }

  /** Sets `forces` to what it takes to hold a displacement. */
  resist(displacement: Float64Array, forces: Float64Array): Float64Array {
    forces.fill(0, ...this.entries);
    addElasticForces(this.mesh.corners, this.stiffness, this.#elements, this.#poisson, displacement, forces);
    return forces;
  }

  /** Sets `displacement` to an estimate of what the forces cause: one V-cycle. */
  estimate(forces: Float64Array, displacement: Float64Array): void {
    displacement.fill(0, ...this.entries);
    if (this.#direct) return this.#direct.solve(forces, displacement);
    const resisted = this.#resisted.fill(0, ...this.entries);
    for (const root of SMOOTHING_ROOTS) {
      this.#smooth(forces, displacement, root);
      this.resist(displacement, resisted);
    }
    this.#coarsening!.correct(forces, resisted, displacement, this.#inverseDiagonal, this.entries);
    for (const root of SMOOTHING_ROOTS) {
      this.resist(displacement, resisted);
      this.#smooth(forces, displacement, root);
    }
  }

  #smooth(forces: Float64Array, displacement: Float64Array, root: number): void {
    const [resisted, inverseDiagonal, weight] = [this.#resisted, this.#inverseDiagonal, 1 / root];
    for (let at = this.entries[0], node = (at / 3) | 0, end = this.entries[1]; at < end; at += 3, node++) {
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
    [start, end]: Range,
  ): void {
    const [first, sources, moved] = [this.#firstSource, this.#sources, this.#displacement];
    const gathered = this.#forces.fill(0, ...this.level.entries);
    for (let at = start | 0, node = (at / 3) | 0; at < end; node++, at += 3) {
      if (isFree[node] === 0) continue;
      const share = 1 / (first[node + 1] - first[node]);
      const x = share * (forces[at] - resisted[at]);
      const y = share * (forces[at + 1] - resisted[at + 1]);
      const z = share * (forces[at + 2] - resisted[at + 2]);
      for (let source = first[node], last = first[node + 1]; source < last; source++) {
        const to = sources[source];
        gathered[to] += x;
        gathered[to + 1] += y;
        gathered[to + 2] += z;
      }
    }
    this.level.estimate(gathered, moved);
    for (let at = start | 0, node = (at / 3) | 0; at < end; node++, at += 3) {
      if (isFree[node] === 0) continue;
      const share = 1 / (first[node + 1] - first[node]);
      let x = 0;
      let y = 0;
      let z = 0;
      for (let source = first[node], last = first[node + 1]; source < last; source++) {
        const from = sources[source];
        x += moved[from];
        y += moved[from + 1];
        z += moved[from + 2];
      }
      displacement[at] += share * x;
      displacement[at + 1] += share * y;
      displacement[at + 2] += share * z;
    }
  }
}
