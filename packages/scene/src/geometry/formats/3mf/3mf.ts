import { plural } from "../../../words.ts";
import { subtractSolid, uniteSolids } from "../../combine.ts";
import type { Model } from "../../solid.ts";
import { uniteBounds } from "../../transform.ts";
import { empty } from "../errors.ts";
import { type MeshModel, meshModel, requireThick } from "../mesh-model.ts";
import { Archive } from "./archive.ts";
import { mergePieces, type PlacedMesh, readItems } from "./placed-meshes.ts";
import type { MeshRole } from "./slicer-roles.ts";

export function read3mf(bytes: Buffer): Model {
  const { items, unprintable } = readItems(new Archive(bytes));
  if (items.length === 0)
    throw empty(
      unprintable > 0 ? "every item of its build is marked as not printable" : "its build has no items",
    );
  const model = assemble(items);
  if (unprintable > 0) model.notes.push(`Left out ${plural(unprintable, "item")} marked as not printable.`);
  return model;
}

function assemble(items: PlacedMesh[][]): Model {
  const all = items.flat();
  if (!has(all, "material")) {
    if (!has(all, "support"))
      throw empty(`it holds ${has(all, "modifier") ? "only modifiers" : "no triangles"}`);
    const model = requireThick(modelOf(all, "support"));
    return {
      ...model,
      notes: ["The file holds only supports, which were taken as the part.", ...model.notes],
    };
  }

  // A negative volume cuts its own item and no other.
  const plain = items.filter((item) => !has(item, "negative")).flat();
  const bodies = [plain, ...items.filter((item) => has(item, "negative"))]
    .filter((pieces) => has(pieces, "material"))
    .map(carve);
  requireThick(bodies.find((body) => body.thick) ?? bodies[0]);
  // An item whose triangles all collapsed has no bounds.
  const solid = uniteSolids(
    bodies.map((body) => body.solid).filter(({ boundsMm: [min] }) => Number.isFinite(min[0])),
  );

  const notes = [...new Set(bodies.flatMap((body) => body.notes))];
  const [modifiers, negatives] = [withRole(all, "modifier").length, withRole(all, "negative").length];
  if (modifiers > 0) notes.push(`Left out ${plural(modifiers, "modifier volume")}.`);
  if (negatives > 0) notes.push(`Cut away ${plural(negatives, "negative volume")}.`);
  if (!has(all, "support")) return { solid, boundsMm: solid.boundsMm, notes };

  const supports = modelOf(all, "support");
  if (!supports.thick) {
    return {
      solid,
      boundsMm: solid.boundsMm,
      notes: [...notes, "Left out the supports, which have no thickness."],
    };
  }
  notes.push("The file's support objects are kept apart from the part.");
  return {
    solid,
    supports: supports.solid,
    boundsMm: uniteBounds([solid.boundsMm, supports.boundsMm]),
    notes,
  };
}

function withRole(pieces: PlacedMesh[], role: MeshRole): PlacedMesh[] {
  return pieces.filter((piece) => piece.role === role);
}

function has(pieces: PlacedMesh[], role: MeshRole): boolean {
  return pieces.some((piece) => piece.role === role);
}

function modelOf(pieces: PlacedMesh[], role: MeshRole): MeshModel {
  return meshModel(mergePieces(withRole(pieces, role)));
}

function carve(pieces: PlacedMesh[]): MeshModel {
  const material = modelOf(pieces, "material");
  if (!has(pieces, "negative")) return material;
  return { ...material, solid: subtractSolid(material.solid, modelOf(pieces, "negative").solid) };
}
