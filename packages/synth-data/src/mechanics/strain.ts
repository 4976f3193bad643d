import { type Alloy, clamp } from "@bedtwin/scene";

/**
 * A thicker layer of voxels takes more strain to warp a part as far. These multiples of the strain at 0.5 mm were fitted
 * on NIST's bridge. Voxels over 1 mm are used only on larger parts, in proportion, and keep the last.
 */
const STRAIN_BY_VOXEL: [voxelMm: number, factor: number][] = [
  [0.25, 0.9],
  [0.5, 1],
  [1, 1.194],
];

/** By how much a layer of such voxels shrinks in its plane. It is positive. */
export function strainOf({ strain }: Pick<Alloy, "strain">, voxelMm: number): number {
  const upper = voxelMm <= STRAIN_BY_VOXEL[1][0] ? 1 : 2;
  const [[fromMm, from], [toMm, to]] = [STRAIN_BY_VOXEL[upper - 1], STRAIN_BY_VOXEL[upper]];
  return -strain * (from + (to - from) * clamp((voxelMm - fromMm) / (toMm - fromMm), 0, 1));
}
