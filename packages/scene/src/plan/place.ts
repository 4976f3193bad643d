import { parse } from "node:path";
import { readModel } from "../geometry/read-model.ts";
import type { Bounds, Model, Placement, Point3 } from "../geometry/solid.ts";
import { uniteBounds } from "../geometry/transform.ts";
import type { Box, Point } from "../grid.ts";
import type { SolidPartSpec } from "../scenario/part.ts";
import { arrange } from "./arrange.ts";
import { footprintOf, sizeOf } from "./bounds.ts";
import { mm, planError } from "./layers.ts";
import { shapeSolid } from "./shapes.ts";
import { checkUnit } from "./units.ts";

export interface PlacedPart extends Model {
  spec: SolidPartSpec;
  name: string;
  label: string;
}

const TOLERANCE_MM = 1e-3;

/** Loads each part, scales and turns it, and stands it on the plate: where it asks, or else clear of the rest. */
export async function placeParts(
  specs: SolidPartSpec[],
  obstacles: Box[],
  bedMm: Point3,
): Promise<PlacedPart[]> {
  const models = new Map<string, Model>();
  const parts: PlacedPart[] = [];
  for (const spec of specs) {
    if ("file" in spec && !models.has(spec.file)) models.set(spec.file, await readModel(spec.file));
    const model = "file" in spec ? models.get(spec.file)! : { solid: shapeSolid(spec), notes: [] };
    parts.push(orient(spec, model, bedMm));
  }

  const fixed = parts.filter(({ spec }) => spec.at).map((part) => standAt(part, part.spec.at!, bedMm));
  const loose = parts.filter(({ spec }) => !spec.at);
  const centres = arrange(
    loose.map((part) => sizeOf(extentOf(part)).slice(0, 2) as Point),
    [...obstacles, ...fixed.map((part) => footprintOf(extentOf(part)))],
    [bedMm[0], bedMm[1]],
  );
  if (!centres) {
    const problem = `cannot all be arranged on the ${bedMm[0]} × ${bedMm[1]} mm plate`;
    throw planError("The parts", `${problem}; build fewer, or place each with \`at\` and \`rotateDeg\``);
  }
  return [...fixed, ...loose.map((part, index) => standAt(part, centres[index], bedMm))];
}

function orient(spec: SolidPartSpec, model: Model, bedMm: Point3): PlacedPart {
  const name = spec.name ?? ("file" in spec ? parse(spec.file).name : spec.shape);
  const label = `Part ${spec.id} (${name})`;
  const supports = spec.supports === "none" ? undefined : model.supports;
  const unitNotes =
    "file" in spec && spec.scale === undefined
      ? checkUnit(label, spec.file, sizeOf(model.solid.boundsMm), bedMm)
      : [];
  const notes = [...model.notes, ...unitNotes].map((note) => `${label}: ${note}`);
  const part = move(
    { spec, name, label, solid: model.solid, supports, notes },
    { scale: spec.scale ?? 1, rotateDeg: spec.rotateDeg, moveMm: [0, 0, 0] },
  );

  const [width, depth, height] = sizeOf(extentOf(part));
  const shrink = Math.min(bedMm[0] / width, bedMm[1] / depth, (bedMm[2] - spec.raiseMm) / height);
  const smaller =
    shrink > 0 ? `set \`scale\` to ${floorTo2Digits(shrink * (spec.scale ?? 1))} or less` : "make it smaller";
  if (width > bedMm[0] + TOLERANCE_MM || depth > bedMm[1] + TOLERANCE_MM) {
    const problem = `covers ${mm(width)} × ${mm(depth)} mm, and the plate is ${bedMm[0]} × ${bedMm[1]} mm`;
    throw planError(label, `${problem}; turn it with \`rotateDeg\`, or ${smaller}`);
  }
  if (spec.raiseMm + height > bedMm[2] + TOLERANCE_MM) {
    const problem = `reaches ${mm(spec.raiseMm + height)} mm high, and the machine builds ${bedMm[2]} mm`;
    throw planError(label, `${problem}; ${spec.raiseMm > 0 ? "lower `raiseMm`, or " : ""}${smaller}`);
  }
  return part;
}

function standAt(part: PlacedPart, at: Point, bedMm: Point3): PlacedPart {
  const [min, max] = extentOf(part);
  const reach = [0, 1].map((axis) => (max[axis] - min[axis]) / 2);
  if (
    reach.some((half, axis) => Math.abs(at[axis] - bedMm[axis] / 2) > bedMm[axis] / 2 - half + TOLERANCE_MM)
  ) {
    const [xs, ys] = reach.map(
      (half, axis) => `${Math.ceil(half * 10) / 10} to ${Math.floor((bedMm[axis] - half) * 10) / 10}`,
    );
    const help = `\`at\` is its centre, so use x from ${xs} and y from ${ys}`;
    throw planError(part.label, `hangs off the plate at [${at.map(mm).join(", ")}]; ${help}`);
  }
  const moveMm: Point3 = [at[0] - min[0] - reach[0], at[1] - min[1] - reach[1], part.spec.raiseMm - min[2]];
  return move(part, { scale: 1, rotateDeg: 0, moveMm });
}

function move(part: PlacedPart, placement: Placement): PlacedPart {
  return { ...part, solid: part.solid.place(placement), supports: part.supports?.place(placement) };
}

/** The bounds of a part together with the supports that its file brings. */
export function extentOf({ solid, supports = solid }: Model): Bounds {
  return uniteBounds([solid.boundsMm, supports.boundsMm]);
}

function floorTo2Digits(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Number((Math.floor(value / unit) * unit).toPrecision(2));
}
