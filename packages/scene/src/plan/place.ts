import { parse } from "node:path";
import { readModel } from "../geometry/read-model.ts";
import type { Model, Placement, Point3 } from "../geometry/solid.ts";
import type { Box, Point } from "../grid.ts";
import type { SolidPartSpec } from "../scenario/part.ts";
import { arrange } from "./arrange.ts";
import { extentOf, footprintOf, type Geometry, sizeOf } from "./bounds.ts";
import { checkOnPlate, checkSize } from "./fit.ts";
import { planError } from "./layers.ts";
import { shapeSolid, shapeVertexCount } from "./shapes.ts";
import { checkUnit } from "./units.ts";

/** Each part holds a copy of its model's. A mesh has about twice as many triangles. */
const MAX_VERTICES = 50_000_000;

export interface PlacedPart extends Geometry {
  spec: SolidPartSpec;
  name: string;
  label: string;
  /** Its geometry before it was scaled, turned and moved, and how far it was moved. */
  loaded: Geometry;
  movedMm: Point3;
}

/** Loads each part, scales and turns it, and stands it on the plate: where it asks, or else clear of the rest. */
export async function placeParts(
  specs: SolidPartSpec[],
  obstacles: Box[],
  bedMm: Point3,
): Promise<PlacedPart[]> {
  const models = new Map<string, Model>();
  let vertexCount = 0;
  for (const spec of specs) {
    if ("file" in spec && !models.has(spec.file)) models.set(spec.file, await readModel(spec.file));
    vertexCount += "file" in spec ? vertexCountOf(models.get(spec.file)!) : shapeVertexCount(spec);
    if (vertexCount > MAX_VERTICES) {
      const problem = `have more than the limit of ${MAX_VERTICES / 1e6} million vertices in all`;
      throw planError("The parts", `${problem}; build fewer, or simplify them`);
    }
  }
  const parts = specs.map((spec) =>
    orient(spec, "file" in spec ? models.get(spec.file)! : { solid: shapeSolid(spec), notes: [] }, bedMm),
  );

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

function vertexCountOf({ solid, supports }: Model): number {
  return solid.vertexCount + (supports?.vertexCount ?? 0);
}

function orient(spec: SolidPartSpec, model: Geometry, bedMm: Point3): PlacedPart {
  const name = spec.name ?? ("file" in spec ? parse(spec.file).name : spec.shape);
  const label = `Part ${spec.id} (${name})`;
  const supports = spec.supports === "none" ? undefined : model.supports;
  const unitNotes =
    "file" in spec && spec.scale === undefined
      ? checkUnit(label, spec.file, sizeOf(model.solid.boundsMm), bedMm)
      : [];
  const notes = [...model.notes, ...unitNotes].map((note) => `${label}: ${note}`);
  const loaded = { solid: model.solid, supports, layerHeightsMm: model.layerHeightsMm, notes };
  const part = move(
    { spec, name, label, ...loaded, loaded, movedMm: [0, 0, 0] },
    { scale: spec.scale ?? 1, rotateDeg: spec.rotateDeg, moveMm: [0, 0, 0] },
  );
  checkSize(label, part, spec, bedMm);
  return part;
}

function standAt(part: PlacedPart, at: Point, bedMm: Point3): PlacedPart {
  const extent = extentOf(part);
  const [[left, front, bottom], size] = [extent[0], sizeOf(extent)];
  checkOnPlate(part.label, size, at, bedMm);
  const moveMm: Point3 = [
    at[0] - left - size[0] / 2,
    at[1] - front - size[1] / 2,
    part.spec.raiseMm - bottom,
  ];
  return { ...move(part, { scale: 1, rotateDeg: 0, moveMm }), movedMm: moveMm };
}

export function move(part: PlacedPart, placement: Placement): PlacedPart {
  return {
    ...part,
    solid: part.solid.place(placement),
    supports: part.supports?.place(placement),
    layerHeightsMm: part.layerHeightsMm?.map((zMm) => zMm * placement.scale + placement.moveMm[2]),
  };
}
