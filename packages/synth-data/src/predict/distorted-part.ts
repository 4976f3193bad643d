import { type IsolatedPart, number, type Plan, type PlannedPart } from "@bedtwin/scene";
import { cacheOf } from "../mechanics/cache.ts";
import { type Distortion, greatestMm, solveDistortion } from "../mechanics/distortion.ts";
import { builtAlloy } from "../mechanics/lift-demand.ts";
import { isolate } from "../mechanics/part-coordinates.ts";
import { chooseVoxelMm, voxelise } from "../mechanics/voxels.ts";

export interface VoxelChoice {
  /** The voxels' size for distortion, from 0.25 mm. By default 0.5 mm, or 1 mm for a part of over 50,000 of those. */
  voxelMm?: number;
  /** A part that has more gets larger ones. 250,000 by default. */
  mostVoxels?: number;
}

/** Up to this many, the finer default takes only seconds. */
const MOST_FINE_VOXELS = 50_000;
const MOST_VOXELS = 250_000;
const MOST_VOXEL_LAYERS = 400;

/** A part as it is once it has been cut loose. */
export interface DistortedPart {
  part: PlannedPart;
  isolated: IsolatedPart;
  distortion: Distortion;
  greatestMm: number;
  notes: string[];
}

/** About 150 MB of meshes. */
const cached = cacheOf<Distortion>(
  15e7,
  ({ mesh: { size, nodeCount } }) => 8 * size[0] * size[1] * size[2] + 60 * nodeCount,
);

export function distortPart(
  plan: Plan,
  part: PlannedPart,
  choice: VoxelChoice,
  onProgress: (share: number) => void,
): DistortedPart {
  const [isolated, alloy] = [isolate(plan, part), builtAlloy(plan, part)];
  const { voxelMm, notes } = distortionVoxels(isolated, plan.grid.mmPerPx, choice);
  const distortion = cached(isolated.key ? [isolated.key, alloy, voxelMm] : undefined, () =>
    solveDistortion(voxelise(isolated, voxelMm), alloy, { onProgress }),
  );
  if (distortion.metal.every((share) => share === 0))
    notes.push("Nothing holds it to the plate, so its distortion is unknown.");
  return { part, isolated, distortion, greatestMm: greatestMm(distortion), notes };
}

/** The size to solve a part's distortion at, and a note if that is larger than was wanted. */
export function distortionVoxels(
  part: IsolatedPart,
  mmPerPx: number,
  { voxelMm: asked, mostVoxels = MOST_VOXELS }: VoxelChoice,
): { voxelMm: number; notes: string[] } {
  const within = (finestMm: number, voxels: number): number =>
    chooseVoxelMm(part, mmPerPx, { finestMm, voxels, layers: MOST_VOXEL_LAYERS });
  const wantedMm = asked ?? (within(0.5, Math.min(mostVoxels, MOST_FINE_VOXELS)) === 0.5 ? 0.5 : 1);
  const voxelMm = within(wantedMm, mostVoxels);
  const limits = `${number(mostVoxels)} voxels or ${MOST_VOXEL_LAYERS} layers of them`;
  const note = `At ${wantedMm} mm it is past the limit of ${limits}, so its distortion is solved at ${voxelMm} mm, which misses thinner features.`;
  return { voxelMm, notes: voxelMm > wantedMm ? [note] : [] };
}
