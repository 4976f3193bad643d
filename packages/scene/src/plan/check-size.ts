import type { Point3 } from "../geometry/solid.ts";
import type { Point } from "../grid.ts";
import type { SolidPartSpec } from "../scenario/part.ts";
import { extentOf, type Geometry, sizeOf } from "./bounds.ts";
import { mm, planError } from "./layers.ts";

const TOLERANCE_MM = 1e-3;

/** Refuses a scaled and turned part that is larger than the machine, and works out what would make it fit. */
export function checkSize(label: string, model: Geometry, spec: SolidPartSpec, bedMm: Point3): void {
  const fitsPlate = (size: Point3): boolean =>
    size[0] <= bedMm[0] + TOLERANCE_MM && size[1] <= bedMm[1] + TOLERANCE_MM;
  const size = sizeOf(extentOf(model));
  const [width, depth, height] = size;
  const shrink = Math.min(bedMm[0] / width, bedMm[1] / depth, (bedMm[2] - spec.raiseMm) / height);
  const smaller =
    shrink > 0 ? `set \`scale\` to ${floorTo2Digits(shrink * (spec.scale ?? 1))} or less` : "make it smaller";

  if (spec.raiseMm + height > bedMm[2] + TOLERANCE_MM) {
    const problem = `reaches ${mm(spec.raiseMm + height)} mm high, and the machine builds ${bedMm[2]} mm`;
    throw planError(label, `${problem}; ${spec.raiseMm > 0 ? "lower `raiseMm`, or " : ""}${smaller}`);
  }
  if (fitsPlate(size)) return;
  const turn = Array.from({ length: 35 }, (_, step) => 5 * (step + 1)).find((rotateDeg) =>
    fitsPlate(sizeOf(model.solid.place({ scale: 1, rotateDeg, moveMm: [0, 0, 0] }).boundsMm)),
  );
  const problem = `covers ${mm(width)} × ${mm(depth)} mm, and the plate is ${bedMm[0]} × ${bedMm[1]} mm`;
  throw planError(
    label,
    `${problem}; ${turn ? `set \`rotateDeg\` to ${spec.rotateDeg + turn}, or ` : ""}${smaller}`,
  );
}

export function checkOnPlate(label: string, size: Point3, at: Point, bedMm: Point3): void {
  const ranges = [0, 1].map((axis) => [
    size[axis] / 2 - TOLERANCE_MM,
    bedMm[axis] - size[axis] / 2 + TOLERANCE_MM,
  ]);
  if (ranges.every(([low, high], axis) => low <= at[axis] && at[axis] <= high)) return;
  const [xs, ys] = ranges.map(
    ([low, high]) => `${Math.ceil(low * 10) / 10} to ${Math.floor(high * 10) / 10}`,
  );
  const help = `\`at\` is its centre, so use x from ${xs} and y from ${ys}`;
  throw planError(label, `hangs off the plate at [${at.map(mm).join(", ")}]; ${help}`);
}

function floorTo2Digits(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Number((Math.floor(value / unit) * unit).toPrecision(2));
}
