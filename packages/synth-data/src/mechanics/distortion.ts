import type { Alloy } from "@bedtwin/scene";
import { removeRigidMotion } from "./rigid-motion.ts";
import { addElasticForces } from "./solver/element.ts";
import type { Range, VoxelMesh } from "./solver/mesh.ts";
import { strainOf } from "./strain.ts";
import { Structure } from "./structure.ts";
import type { Voxels } from "./voxels.ts";

/** What a layer's solve leaves unbalanced is carried into the next, so each may be rough. */
const LAYER_TOLERANCE = 0.01;
const CUT_TOLERANCE = 1e-3;

/**
 * A layer's shrinkage fades with depth, so it is solved on only so many layers, over a rigid base. That keeps the time
 * in proportion to a part's height. The depth doubles for good whenever a base twice as deep gives way by this share.
 */
const DEPTH = { leastLayers: 16, mostYield: 0.03 };
/** Multigrid can halve a base that is a multiple of this. The deeper base is tried once in so many layers. */
const BASE_STEP = 4;

/** How a part springs when it is cut from its plate and its supports, in its own frame. */
export interface Distortion {
  voxelMm: number;
  mesh: VoxelMesh;
  /** The share of each element that is the part. */
  metal: Float64Array;
  /** x, y and z of each node. */
  displacementMm: Float64Array;
}

export interface CutOptions {
  /** Cuts only where x is less than this, as for a cantilever. A whole cut has its rigid motion removed. */
  cutToMm?: number;
  /** Hears the share of the work that is done. */
  onProgress?(share: number): void;
}

/** The inherent-strain method: each layer shrinks on those below it, and the cut releases the sum of their stresses. */
export function solveDistortion(
  voxels: Voxels,
  alloy: Alloy,
  { cutToMm = Infinity, onProgress }: CutOptions = {},
): Distortion {
  const { voxelMm, size } = voxels;
  const structure = new Structure(voxels, alloy.poisson);
  const { mesh, solver } = structure;
  const [unbalanced, released, displacement] = [structure.vector(), structure.vector(), structure.vector()];
  const solveTop = (top: number, depth: number, leastEnergy = 0): number => {
    const layers: Range = [Math.max(0, BASE_STEP * Math.floor((top - depth) / BASE_STEP)), top];
    structure.assemble(top, layers[0]);
    const energy = solver.solve(unbalanced, displacement, LAYER_TOLERANCE, leastEnergy);
    const [first, end] = mesh.nodesIn(layers);
    for (let at = 3 * first; at < 3 * end; at++) displacement[at] *= -1;
    const metal = structure.standing(structure.metal, layers);
    addElasticForces(mesh.corners, metal, mesh.elementsIn(layers), alloy.poisson, displacement, released);
    return energy;
  };

  let depth = DEPTH.leastLayers;
  for (let top = 1; top <= size[2]; top++) {
    onProgress?.(0.9 * (mesh.firstElement[top - 1] / mesh.elementCount) ** 1.5);
    if (!structure.addsMetal(top)) continue;
    structure.addShrinkage(top, unbalanced);
    structure.addShrinkage(top, released);
    const energy = solveTop(top, depth);
    if (top % BASE_STEP !== 0) continue;
    while (top - depth >= BASE_STEP && solveTop(top, 2 * depth, energy) > DEPTH.mostYield ** 2 * energy)
      depth *= 2;
  }
  // What is left on the deeper bases.
  if (depth < size[2]) solveTop(size[2], size[2]);

  const whole: Range = [0, size[2]];
  const metal = structure.standing(structure.metal, whole);
  solver.assemble(metal, whole, Math.round(cutToMm / voxelMm));
  solver.solve(released, displacement, CUT_TOLERANCE);
  if (cutToMm === Infinity) removeRigidMotion(mesh, metal, displacement);
  const scale = strainOf(alloy, voxelMm) * voxelMm;
  onProgress?.(1);
  return { voxelMm, mesh, metal, displacementMm: displacement.map((value) => scale * value) };
}

/** The farthest that any point moves. */
export function greatestMm({ displacementMm }: Distortion): number {
  let most = 0;
  for (let at = 0; at < displacementMm.length; at += 3) {
    most = Math.max(
      most,
      displacementMm[at] ** 2 + displacementMm[at + 1] ** 2 + displacementMm[at + 2] ** 2,
    );
  }
  return Math.sqrt(most);
}

/** How far the top of the part rises at some x, as the mean across it; NaN where it has no metal. */
export function riseAtMm({ mesh, metal, displacementMm, voxelMm }: Distortion, xMm: number): number {
  const [nx, ny, nz] = mesh.size;
  const x = Math.min(nx - 1, Math.floor(xMm / voxelMm));
  const along = xMm / voxelMm - x;
  let [sumMm, weight] = [0, 0];
  for (let y = 0; y < ny; y++) {
    let z = nz - 1;
    while (z >= 0 && !(metal[mesh.elementAt(x, y, z)] > 0)) z--;
    if (z < 0) continue;
    const element = mesh.elementAt(x, y, z);
    for (let corner = 4; corner < 8; corner++) {
      sumMm += ((corner & 1 ? along : 1 - along) * displacementMm[3 * mesh.nodeOf(element, corner) + 2]) / 2;
    }
    weight++;
  }
  return sumMm / weight;
}
