import { clamp, sumBy } from "@bedtwin/scene";
import type { Structure } from "./structure.ts";
import { SUPPORT_STIFFNESS, type Voxels } from "./voxels.ts";

/** Supports meet the part with narrow teeth, so they give way at a lower strain than the solid metal does. */
const YIELD_STRAIN = 0.003;
/** The share of its stiffness that a support keeps once it has given way. */
const YIELDED_STIFFNESS = 0.002;

/** An upright stack of support voxels under the part. */
interface Column {
  elements: number[];
  /** The part's voxel that it holds down. */
  held: number;
  /** The highest layer up to which the part is solid above it. */
  solidUpTo: number;
  /** Before it yields, as a share of the solid's. */
  stiffness: number;
  /** How far it has been pulled out, in voxels. */
  stretch: number;
  hasYielded: boolean;
}

/** The pull of a part on its supports. One that is pulled past its strength yields, and the part peels up there. */
export class Supports {
  readonly #structure: Structure;
  readonly #columns: Column[] = [];

  constructor(structure: Structure) {
    this.#structure = structure;
    const { mesh, metal, joinedAt } = structure;
    for (let held = mesh.firstElement[1]; held < mesh.elementCount; held++) {
      if (metal[held] === 0 || joinedAt[held] === 0) continue;
      const [x, y, z] = [mesh.coordinate(held, 0), mesh.coordinate(held, 1), mesh.coordinate(held, 2)];
      const elements: number[] = [];
      for (let below = z - 1; metal[mesh.elementAt(x, y, below)] === 0; below--)
        elements.push(mesh.elementAt(x, y, below));
      if (elements.length === 0) continue;
      let solidUpTo = z + 1;
      while (metal[mesh.elementAt(x, y, solidUpTo)] > 0) solidUpTo++;
      const stiffness = Math.min(SUPPORT_STIFFNESS, structure.stiffness[elements[0]]);
      this.#columns.push({ elements, held, solidUpTo, stiffness, stretch: 0, hasYielded: false });
    }
  }

  /** Whether the part rests on any support within so many layers. */
  carry(layers: number): boolean {
    return this.#columns.length > 0 && this.#structure.mesh.coordinate(this.#columns[0].held, 2) < layers;
  }

  /**
   * Takes in a displacement, which is for a unit `strain` as the forces are. Supports that yield under it are softened,
   * and the load that they shed is added to `forces`. Returns whether any did.
   */
  pull(displacement: Float64Array, strain: number, layers: number, forces: Float64Array): boolean {
    const { mesh, stiffness, joinedAt } = this.#structure;
    let anyYielded = false;
    for (const column of this.#columns) {
      const { elements, held } = column;
      if (joinedAt[held] > layers) continue;
      const ends = (corner: number): [top: number, foot: number] => [
        3 * mesh.nodeOf(held, corner) + 2,
        3 * mesh.nodeOf(elements.at(-1)!, corner) + 2,
      ];
      for (let corner = 0; corner < 4; corner++) {
        const [top, foot] = ends(corner);
        column.stretch += (strain * (displacement[top] - displacement[foot])) / 4;
      }
      const excess = column.stretch / elements.length - YIELD_STRAIN;
      if (column.hasYielded || excess <= 0) continue;
      const shed = (excess * column.stiffness * (1 - YIELDED_STIFFNESS)) / strain;
      for (let corner = 0; corner < 4; corner++) {
        const [top, foot] = ends(corner);
        forces[top] += shed / 4;
        forces[foot] -= shed / 4;
      }
      for (const element of elements) stiffness[element] *= YIELDED_STIFFNESS;
      anyYielded = column.hasYielded = true;
    }
    return anyYielded;
  }

  /** The sum of the tension in them, after the last `pull`. One that has yielded holds with its strength and no more. */
  loadN(youngMPa: number, voxelMm: number): number {
    const stress = sumBy(
      this.#columns,
      ({ elements, stiffness, stretch }) => stiffness * clamp(stretch / elements.length, 0, YIELD_STRAIN),
    );
    return youngMPa * stress * voxelMm ** 2;
  }

  /** By corner of the grid, seen from above: how many voxels the part has peeled up under the topmost of these layers. */
  gaps(layers: number): Float32Array {
    const { mesh } = this.#structure;
    const row = mesh.size[0] + 1;
    const gaps = new Float32Array(row * (mesh.size[1] + 1));
    for (const { elements, held, solidUpTo, stretch, hasYielded } of this.#columns) {
      if (!hasYielded || solidUpTo < layers) continue;
      const first = mesh.coordinate(held, 0) + row * mesh.coordinate(held, 1);
      for (const at of [first, first + 1, first + row, first + row + 1]) {
        gaps[at] = Math.max(gaps[at], stretch - YIELD_STRAIN * elements.length);
      }
    }
    return gaps;
  }
}

/** Supports that are lower than a voxel become a whole one, or they would act as a part that is welded to the plate. */
export function roundUpLowSupports({ size: [nx, ny], metal, support }: Voxels): void {
  for (let voxel = 0; voxel < nx * ny; voxel++) {
    if (!(support[voxel] > 0 && metal[voxel + nx * ny] > metal[voxel])) continue;
    support[voxel] += metal[voxel];
    metal[voxel] = 0;
  }
}
