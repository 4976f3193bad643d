import { type Box, mean, measureSpans, SpanReader } from "@bedtwin/scene";
import { DIRECTION_STEP_DEG, UNIT_VECTORS, type Island } from "./islands.ts";
import type { Structure } from "./structure.ts";
import type { Voxels } from "./voxels.ts";

/** The blade drags on each millimetre of a section's width with this force. It is an assumption, not a measurement. */
export const DRAG_N_PER_MM = 1;
const TOLERANCE = 0.02;

/** How far the blade's drag bends the top of one island. */
export interface Bending {
  /** Round the island, in the part's own frame. */
  box: Box;
  /** For a stroke in each of `UNIT_VECTORS`. */
  deflectionsUm: number[];
}

/** For a stroke at this angle in the part's own frame. */
export function deflectionUm({ deflectionsUm }: Bending, strokeDeg: number): number {
  const steps = (((strokeDeg % 180) + 180) % 180) / DIRECTION_STEP_DEG;
  const [before, after] = [0, 1].map(
    (next) => deflectionsUm[(Math.floor(steps) + next) % UNIT_VECTORS.length],
  );
  return before + (after - before) * (steps % 1);
}

/** By beam theory alone. */
export function bendAsBeam(
  { metal, widthsMm, beamCompliance: [xx, yy, xy] }: Island,
  { pixels }: Voxels,
  youngMPa: number,
): Bending {
  return {
    box: measureSpans(metal, pixels).box,
    deflectionsUm: UNIT_VECTORS.map(
      ([x, y], at) =>
        (1000 * DRAG_N_PER_MM * widthsMm[at] * Math.hypot(xx * x + xy * y, xy * x + yy * y)) / youngMPa,
    ),
  };
}

/**
 * From two solves of the assembled structure, with every island dragged along x and along y. Voxels can only make a
 * thin feature too stiff, so beam theory stands where it gives more.
 */
export function bendAsSolid(
  islands: Island[],
  structure: Structure,
  voxels: Voxels,
  layers: number,
  youngMPa: number,
): Bending[] {
  const tops = islands.map((island) => topNodes(island, structure, voxels, layers));
  const [alongX, alongY] = [0, 1].map((axis) => {
    const [forces, displacement] = [structure.vector(), structure.vector()];
    for (const [at, nodes] of tops.entries()) {
      const widthMm = mean(islands[at].widthsMm);
      for (const [node, share] of nodes) forces[3 * node + axis] += share * widthMm;
    }
    structure.solver.solve(forces, displacement, TOLERANCE);
    return displacement;
  });
  return islands.map((island, index) => {
    const { box, deflectionsUm } = bendAsBeam(island, voxels, youngMPa);
    const nodes = [...tops[index].keys()];
    const umPerMmOfWidth = (1000 * DRAG_N_PER_MM) / (youngMPa * voxels.voxelMm * mean(island.widthsMm));
    const solvedUm = UNIT_VECTORS.map(([x, y], at) => {
      let most = 0;
      for (const node of nodes) {
        const movedX = alongX[3 * node] * x + alongY[3 * node] * y;
        const movedY = alongX[3 * node + 1] * x + alongY[3 * node + 1] * y;
        most = Math.max(most, movedX * movedX + movedY * movedY);
      }
      return Math.sqrt(most) * umPerMmOfWidth * island.widthsMm[at];
    });
    return { box, deflectionsUm: solvedUm.map((um, at) => Math.max(um, deflectionsUm[at])) };
  });
}

/** The nodes on top of an island, each with its share of the island's area. */
function topNodes(
  { metal }: Island,
  { mesh, joinedAt }: Structure,
  { pixels, voxelMm }: Voxels,
  layers: number,
): Map<number, number> {
  const scale = pixels.mmPerPx / voxelMm;
  const areas = new Map<number, number>();
  let total = 0;
  for (const run = new SpanReader(metal); run.next();) {
    const y = Math.floor((pixels.height - run.row - 0.5) * scale);
    const [left, right] = [run.start * scale, run.end * scale];
    for (let x = Math.floor(left); x < right; x++) {
      const element = mesh.elementAt(x, y, layers - 1);
      if (joinedAt[element] !== layers) continue;
      const area = Math.min(right, x + 1) - Math.max(left, x);
      areas.set(element, (areas.get(element) ?? 0) + area);
      total += area;
    }
  }
  const shares = new Map<number, number>();
  for (const [element, area] of areas) {
    for (let corner = 4; corner < 8; corner++) {
      const node = mesh.nodeOf(element, corner);
      shares.set(node, (shares.get(node) ?? 0) + area / total / 4);
    }
  }
  return shares;
}
