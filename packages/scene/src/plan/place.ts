import { parse } from "node:path";
import { readModel } from "../geometry/read-model.ts";
import type { FilePart, Model, Placement, Point3 } from "../geometry/solid.ts";
import type { Box, Point } from "../grid.ts";
import type { SolidPartSpec } from "../scenario/part.ts";
import { arrange } from "./arrange.ts";
import { extentOf, footprintOf, type Geometry, sizeOf } from "./bounds.ts";
import { checkOnPlate, checkSize } from "./check-size.ts";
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
  /** For one of several parts in a file: its number there, and the id of the scenario's entry that they share. */
  inFile?: { index: number; entryId: number };
}

/** Loads each part, scales and turns it, and stands it on the plate: where it asks, or else clear of the rest. */
export async function placeParts(
  specs: SolidPartSpec[],
  obstacles: Box[],
  bedMm: Point3,
  takenIds: number[],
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

  const modelOf = ({ spec }: PlacedPart): Model | undefined =>
    "file" in spec ? models.get(spec.file) : undefined;
  const places = parts.map(
    (part) => part.spec.at ?? (parts.length === 1 ? ownPlace(part, modelOf(part), bedMm) : undefined),
  );
  const fixed = parts.flatMap((part, index) => (places[index] ? standAt(part, places[index], bedMm) : []));
  const loose = parts.filter((_, index) => !places[index]);
  const centres = arrange(
    loose.map((part) => sizeOf(extentOf(part)).slice(0, 2) as Point),
    [...obstacles, ...fixed.map((part) => footprintOf(extentOf(part)))],
    [bedMm[0], bedMm[1]],
  );
  if (!centres) {
    const problem = `cannot all be arranged on the ${bedMm[0]} × ${bedMm[1]} mm plate`;
    throw planError("The parts", `${problem}; build fewer, or place each with \`at\` and \`rotateDeg\``);
  }
  const ids = new Set([...takenIds, ...specs.map(({ id }) => id)]);
  return [...fixed, ...loose.map((part, index) => standAt(part, centres[index], bedMm))].flatMap((part) =>
    separate(part, modelOf(part)?.parts ?? [], ids),
  );
}

/** A job that was laid out on a plate keeps that place, if this plate has room there. */
function ownPlace(part: PlacedPart, model: Model | undefined, bedMm: Point3): Point | undefined {
  const [min, max] = extentOf(part);
  const fits = [0, 1].every((axis) => Math.max(-min[axis], max[axis]) <= bedMm[axis] / 2);
  if (!model?.isAboutPlateCentre || !fits) return undefined;
  return [(bedMm[0] + min[0] + max[0]) / 2, (bedMm[1] + min[1] + max[1]) / 2];
}

/** The parts of a file, each where the whole puts it. The first keeps the id, and the rest take the lowest free ones. */
function separate(whole: PlacedPart, members: FilePart[], ids: Set<number>): PlacedPart[] {
  if (members.length < 2) return [whole];
  const { spec, movedMm, notes } = whole;
  let free = 1;
  return members.map((member, index) => {
    while (ids.has(free)) free++;
    const id = index === 0 ? spec.id : free;
    ids.add(id);
    const name = [spec.name, member.name || `${index + 1}`].filter(Boolean).join(" ");
    const supports = spec.supports === "none" ? undefined : member.supports;
    const loaded = { ...member, supports, notes: index === 0 ? notes : [] };
    const part = move(
      {
        ...loaded,
        spec,
        name,
        label: `Part ${id} (${name})`,
        loaded,
        movedMm,
        inFile: { index, entryId: spec.id },
      },
      { scale: spec.scale ?? 1, rotateDeg: spec.rotateDeg, moveMm: movedMm },
    );
    // Rounding must not leave a part a hair above the plate.
    return { ...part, spec: { ...spec, id, raiseMm: Number(extentOf(part)[0][2].toFixed(6)) } };
  });
}

function vertexCountOf({ solid, supports }: Model): number {
  return solid.vertexCount + (supports?.vertexCount ?? 0);
}

function orient(spec: SolidPartSpec, model: Geometry, bedMm: Point3): PlacedPart {
  const name = spec.name ?? ("file" in spec ? nameOfFile(spec.file, model) : spec.shape);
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

/** An ILT job only numbers its parts, so a lone one is better known by its file. */
function nameOfFile(file: string, { parts = [] }: Geometry): string {
  return parts.length === 1 && /\p{L}/u.test(parts[0].name) ? parts[0].name : parse(file).name;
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
