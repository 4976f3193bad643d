import type { Job } from "@bedtwin/monitor";
import { Box3, Vector3 } from "three";
import type { Slab } from "../../server/api.ts";
import { onBed } from "./prism.ts";

export const EXAGGERATIONS = [1, 2, 3, 5, 10, 20, 50];

/** Bounds move in steps of this, so that a growing part does not keep nudging the camera. */
const STEP_MM = 10;

export type Area = [left: number, front: number, right: number, back: number];

export function plateOf({ grid }: Job): Area {
  return [0, 0, grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
}

/** The piece of the plate that the parts stand on; all of it until there are any. */
export function areaOf(stacked: Box3, top: Slab[], job: Job): Area {
  // Until the first slab is whole, only the top says where the parts are.
  const rings = stacked.isEmpty() ? top.flatMap(({ shapes }) => Object.values(shapes).flat(2)) : [];
  const footprint = stacked.clone();
  for (const [x, y] of rings.flatMap((ring) => onBed(ring, job.grid)))
    footprint.expandByPoint(new Vector3(x, y));
  if (footprint.isEmpty()) return plateOf(job);
  const { min, max } = footprint;
  const [down, up] = [Math.floor, Math.ceil].map((round) => (mm: number) => round(mm / STEP_MM) * STEP_MM);
  return [down(min.x), down(min.y), up(max.x), up(max.y)];
}

/** The most that keeps a build of this height flatter than about a quarter of its width. */
export function autoExaggeration([left, front, right, back]: Area, heightMm: number): number {
  const roomMm = 0.28 * Math.max(right - left, back - front);
  return EXAGGERATIONS.findLast((times) => times * heightMm <= roomMm) ?? 1;
}

/** The ends of an arrow that lies beside the parts and points the way the recoater travels. */
export function strokeBeside([left, front, right, back]: Area, { recoatDirection }: Job): [Vector3, Vector3] {
  const sizeMm = Math.max(right - left, back - front);
  const isAlongX = recoatDirection.endsWith("x");
  const centre = isAlongX
    ? new Vector3((left + right) / 2, front - 0.08 * sizeMm, 0)
    : new Vector3(right + 0.08 * sizeMm, (front + back) / 2, 0);
  const half = new Vector3(+isAlongX, +!isAlongX, 0).multiplyScalar(
    (recoatDirection[0] === "+" ? 0.2 : -0.2) * sizeMm,
  );
  return [centre.clone().sub(half), centre.add(half)];
}

export function boxOver([left, front, right, back]: Area, heightMm: number): Box3 {
  return new Box3(new Vector3(left, front, 0), new Vector3(right, back, heightMm));
}
