import type { Bounds, Model, Point3 } from "../geometry/solid.ts";
import { uniteBounds } from "../geometry/transform.ts";
import type { Box } from "../grid.ts";

/** A model without its file's bounds, which stop being true once it is moved. */
export type Geometry = Omit<Model, "boundsMm">;

/** The bounds of a part together with the supports that its file brings. */
export function extentOf({ solid, supports = solid }: Geometry): Bounds {
  return uniteBounds([solid.boundsMm, supports.boundsMm]);
}

export function sizeOf([min, max]: Bounds): Point3 {
  return [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
}

export function footprintOf([min, max]: Bounds): Box {
  return [
    [min[0], min[1]],
    [max[0], max[1]],
  ];
}

export function footprintsOverlap([minA, maxA]: Bounds, [minB, maxB]: Bounds): boolean {
  return minA[0] < maxB[0] && minB[0] < maxA[0] && minA[1] < maxB[1] && minB[1] < maxA[1];
}
