import { countPixels, type IsolatedPart, outlinePx, SpanReader, type Spans, SUPPORT } from "@bedtwin/scene";
import type { GridSize } from "./solver/mesh.ts";

/** Supports are thin walls with gaps between them: this share as stiff as the solid, and free to shrink. */
export const SUPPORT_STIFFNESS = 0.1;

/** A part and its supports as cubes, in the part's own frame. Arrays run along x, then y, then z. */
export interface Voxels {
  voxelMm: number;
  size: GridSize;
  /** The share of each voxel that is the part, and that is support. */
  metal: Float32Array;
  support: Float32Array;
  /** A cut through each layer of voxels, in finer pixels. */
  sections: Spans[];
  pixels: { width: number; height: number; mmPerPx: number };
}

export interface VoxelLimits {
  finestMm: number;
  /** Filled ones. */
  voxels: number;
  layers: number;
}

const SIZES_MM = [0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64];
/** Of the box round a part, filled or not. Each takes about 20 bytes. */
const MOST_GRID_VOXELS = 6e6;
const CUTS_PER_VOXEL = 4;
/** Sections take the finest of these that keeps them within so many pixels. Round sizes draw round dimensions exactly. */
const PIXELS_MM = [0.05, 0.1, 0.125, 0.25, 0.5];
const MOST_PIXELS = 160_000;
const ESTIMATE_CUTS = 24;

/** The smallest voxels that keep a part within the limits, as estimated from a few sections. */
export function chooseVoxelMm(part: IsolatedPart, mmPerPx: number, limits: VoxelLimits): number {
  const [widthMm, depthMm, heightMm] = part.sizeMm;
  const { grid, layerCount, spans } = part.slice(mmPerPx, (1000 * heightMm) / ESTIMATE_CUTS);
  let [volumeMm3, sidesMm2] = [0, 0];
  for (let cut = 0; cut < ESTIMATE_CUTS; cut++) {
    const section = spans(Math.ceil(((cut + 0.5) / ESTIMATE_CUTS) * layerCount));
    volumeMm3 += (countPixels(section) * grid.mmPerPx ** 2 * heightMm) / ESTIMATE_CUTS;
    sidesMm2 += (outlinePx(section) * grid.mmPerPx * heightMm) / ESTIMATE_CUTS;
  }
  const fits = (mm: number): boolean =>
    mm >= limits.finestMm &&
    heightMm / mm <= limits.layers &&
    (widthMm / mm + 1) * (depthMm / mm + 1) * (heightMm / mm + 1) <= MOST_GRID_VOXELS &&
    volumeMm3 / mm ** 3 + sidesMm2 / (2 * mm ** 2) <= limits.voxels;
  return [limits.finestMm, ...SIZES_MM].find(fits) ?? SIZES_MM.at(-1)!;
}

export function voxelise(part: IsolatedPart, voxelMm: number): Voxels {
  const size = part.sizeMm.map((mm) => Math.max(1, Math.ceil(mm / voxelMm - 1e-3))) as GridSize;
  const [nx, ny, nz] = size;
  const areaMm2 = part.sizeMm[0] * part.sizeMm[1];
  const mmPerPx = Math.min(voxelMm / 4, PIXELS_MM.find((mm) => areaMm2 / mm ** 2 <= MOST_PIXELS) ?? 1);
  const { grid, layerUm, layerCount, spans } = part.slice(mmPerPx, (1000 * voxelMm) / CUTS_PER_VOXEL);
  const [metal, support] = [new Float32Array(nx * ny * nz), new Float32Array(nx * ny * nz)];
  const scale = grid.mmPerPx / voxelMm;
  const paint = (section: Spans, z: number): void => {
    for (const run = new SpanReader(section); run.next();) {
      const shares = run.value & SUPPORT ? support : metal;
      const [left, right] = [run.start * scale, Math.min(nx, run.end * scale)];
      const [front, back] = [
        (grid.height - run.row - 1) * scale,
        Math.min(ny, (grid.height - run.row) * scale),
      ];
      for (let y = Math.floor(front + 1e-6); y < back - 1e-6; y++) {
        const depth = (Math.min(back, y + 1) - Math.max(front, y)) / CUTS_PER_VOXEL;
        for (let x = Math.floor(left + 1e-6); x < right - 1e-6; x++) {
          shares[x + nx * (y + ny * z)] += depth * (Math.min(right, x + 1) - Math.max(left, x));
        }
      }
    }
  };
  const sections = Array.from({ length: nz }, (_, z) => {
    const cuts = Array.from({ length: CUTS_PER_VOXEL }, (_, cut) =>
      Math.ceil((1000 * voxelMm * (z + (cut + 0.5) / CUTS_PER_VOXEL)) / layerUm),
    )
      .filter((layer) => layer <= layerCount)
      .map((layer) => spans(layer));
    for (const cut of cuts) paint(cut, z);
    return cuts[cuts.length >> 1] ?? new Uint16Array();
  });
  if (part.hasOwnSupports) {
    // Walls that fill a tenth of a voxel are as stiff as a whole voxel of generated support.
    support.forEach(
      (share, at) => (support[at] = Math.max(0, Math.min(1 - metal[at], share / SUPPORT_STIFFNESS))),
    );
  }
  return { voxelMm, size, metal, support, sections, pixels: grid };
}
