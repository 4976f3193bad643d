import { type Alloy, countPixels, type IsolatedPart, outlinePx } from "@bedtwin/scene";
import { bendAsBeam, bendAsSolid, type Bending, DRAG_N_PER_MM } from "./blade-drag.ts";
import { cacheOf } from "./cache.ts";
import { IslandTracker } from "./islands.ts";
import { strainOf } from "./strain.ts";
import { Structure } from "./structure.ts";
import { roundUpLowSupports, Supports } from "./supports.ts";
import { chooseVoxelMm, voxelise, type Voxels } from "./voxels.ts";

/** These voxels can be coarse, since ledges and pins that are finer are worked out on pixels. */
const LIMITS = { finestMm: 0.5, voxels: 10_000, layers: 64 };
const TOLERANCE = 0.03;
/** Supports that yield shed their load on their neighbours. What is left after so many rounds joins the next layer's. */
const MOST_YIELD_ROUNDS = 4;
/** Peeling fades from the top of the part by a factor of e over this height. */
const PEEL_FADE_MM = 60;
/** A voxel overhangs if it is fuller than the one below by this share of its layer's fullest: it leans by about 25°. */
const OVERHANG_SHARE = 0.45;
/** Bending that a rough upper estimate puts below this is left to beam theory. */
const HARMLESS_DEFLECTION_UM = 20;

/** A value for each corner of the voxel grid, seen from above, along x and then y. */
export interface Field {
  values: Float32Array;
  most: number;
}

/** What one layer of voxels does to the top of a part. A field is left out where it is too small to matter. */
export interface Stage {
  /** How far the top rises as the layer shrinks, as a multiple of the layer's thickness times the strain. */
  rise?: Field;
  /** How far the part has lately peeled up from its supports. */
  peelUm?: Field;
  supportLoadN?: number;
  bendings: Bending[];
}

const cached = cacheOf<PartMechanics>(64);

/** How a part behaves as it is built, in its own frame. Layers are solved when they are first asked for. */
export class PartMechanics {
  readonly voxels: Voxels;
  readonly #alloy: Alloy;
  readonly #isThorough: boolean;
  readonly #stages: Stage[] = [];
  readonly #islands: IslandTracker;
  readonly #firstOverhang: number;
  /** The mean thickness of the walls in each layer so far. */
  readonly #wallsMm: number[] = [];
  #solid?: { structure: Structure; supports: Supports; unbalanced: Float64Array };
  #gaps?: Float32Array;

  /** `isThorough` solves even the layers that cannot lift, for the sake of their figures. */
  static of(part: IsolatedPart, mmPerPx: number, alloy: Alloy, isThorough: boolean): PartMechanics {
    return cached(
      part.key ? [part.key, mmPerPx, alloy, isThorough] : undefined,
      () => new PartMechanics(voxelise(part, chooseVoxelMm(part, mmPerPx, LIMITS)), alloy, isThorough),
    );
  }

  private constructor(voxels: Voxels, alloy: Alloy, isThorough: boolean) {
    roundUpLowSupports(voxels);
    this.voxels = voxels;
    this.#alloy = alloy;
    this.#isThorough = isThorough;
    this.#islands = new IslandTracker(voxels);
    this.#firstOverhang = firstOverhang(voxels);
  }

  /** Of the layer of voxels that holds this height. */
  stageAt(zMm: number): Stage {
    const index = Math.min(this.voxels.size[2], Math.ceil(zMm / this.voxels.voxelMm - 1e-6)) - 1;
    while (this.#stages.length <= index) this.#stages.push(this.#solve(this.#stages.length + 1));
    return this.#stages[index];
  }

  #solve(layers: number): Stage {
    const youngMPa = 1000 * this.#alloy.youngGPa;
    const islands = this.#islands.next();
    const mayBend = this.#roughDeflectionUm(layers, youngMPa) > HARMLESS_DEFLECTION_UM || this.#isThorough;
    const mayCurl = layers > this.#firstOverhang || this.#isThorough;
    const asBeams = (): Bending[] => islands.map((island) => bendAsBeam(island, this.voxels, youngMPa));
    if (!(mayBend || mayCurl)) return { bendings: asBeams() };

    const { structure } = (this.#solid ??= this.#build());
    if (!structure.addsMetal(layers)) return { bendings: asBeams() };
    structure.assemble(layers);
    return {
      bendings: mayBend ? bendAsSolid(islands, structure, this.voxels, layers, youngMPa) : asBeams(),
      ...(layers > this.#firstOverhang
        ? this.#shrink(layers, youngMPa)
        : mayCurl && { rise: this.#riseAlone(layers) }),
    };
  }

  #build(): { structure: Structure; supports: Supports; unbalanced: Float64Array } {
    const structure = new Structure(this.voxels, this.#alloy.poisson);
    return { structure, supports: new Supports(structure), unbalanced: structure.vector() };
  }

  /** As if each section were one straight wall of its mean thickness, across the stroke. */
  #roughDeflectionUm(layers: number, youngMPa: number): number {
    const { sections, pixels, voxelMm } = this.voxels;
    const section = sections[layers - 1];
    this.#wallsMm.push(
      section.length > 0 ? (2 * countPixels(section) * pixels.mmPerPx) / outlinePx(section) : Infinity,
    );
    const compliance = this.#wallsMm.reduce(
      (sum, wallMm, below) => sum + (12 * (layers - below - 0.5) ** 2 * voxelMm ** 3) / wallMm ** 3,
      0,
    );
    return (1000 * DRAG_N_PER_MM * compliance) / youngMPa;
  }

  /** Leaves no trace for later layers, which are then the same whether or not this one was solved. */
  #riseAlone(layers: number): Field {
    const { structure } = this.#solid!;
    const [forces, displacement] = [structure.vector(), structure.vector()];
    structure.addShrinkage(layers, forces);
    structure.solver.solve(forces, displacement, TOLERANCE);
    return this.#topOf(displacement, layers);
  }

  #shrink(layers: number, youngMPa: number): Omit<Stage, "bendings"> {
    const { structure, supports, unbalanced } = this.#solid!;
    if (!supports.carry(layers)) return { rise: this.#riseAlone(layers) };
    const { voxelMm } = this.voxels;
    const strain = strainOf(this.#alloy, voxelMm);
    const displacement = structure.vector();
    structure.addShrinkage(layers, unbalanced);
    structure.solver.solve(unbalanced, displacement, TOLERANCE);
    const rise = this.#topOf(displacement, layers);
    for (
      let round = 0;
      supports.pull(displacement, strain, layers, unbalanced) && round < MOST_YIELD_ROUNDS;
      round++
    ) {
      structure.assemble(layers);
      structure.solver.solve(unbalanced, displacement, TOLERANCE);
    }

    const [before, gaps] = [this.#gaps, (this.#gaps = supports.gaps(layers))];
    const earlierUm = this.#stages.at(-1)?.peelUm?.values;
    const fade = Math.exp(-voxelMm / PEEL_FADE_MM);
    const peelUm = gaps.map((gap, at) =>
      gap > 0 ? fade * (earlierUm?.[at] ?? 0) + 1000 * voxelMm * (gap - (before?.[at] ?? 0)) : 0,
    );
    return { rise, peelUm: fieldOf(peelUm), supportLoadN: supports.loadN(youngMPa, voxelMm) };
  }

  #topOf(displacement: Float64Array, layers: number): Field {
    const { positions, firstNode, size } = this.#solid!.structure.mesh;
    const values = new Float32Array((size[0] + 1) * (size[1] + 1));
    for (let at = 3 * firstNode[layers]; at < 3 * firstNode[layers + 1]; at += 3) {
      values[positions[at] + (size[0] + 1) * positions[at + 1]] = displacement[at + 2];
    }
    return fieldOf(values);
  }
}

/** The lowest layer, counted from 0, whose metal stands on powder or on supports. */
function firstOverhang({ metal, size: [nx, ny, nz] }: Voxels): number {
  for (let z = 1; z < nz; z++) {
    const [below, layer] = [z - 1, z].map((at) => metal.subarray(at * nx * ny, (at + 1) * nx * ny));
    const least = OVERHANG_SHARE * fieldOf(layer).most;
    if (layer.some((share, at) => share - below[at] > least)) return z;
  }
  return Infinity;
}

function fieldOf(values: Float32Array): Field {
  return { values, most: values.reduce((most, value) => Math.max(most, value), 0) };
}
