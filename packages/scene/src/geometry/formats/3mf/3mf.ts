import { plural } from "../../../words.ts";
import { clipSolid, uniteSolids } from "../../combine.ts";
import { clipBeams } from "../../lattice/clip-beams.ts";
import { LatticeSolid } from "../../lattice/lattice-solid.ts";
import { meshSolid } from "../../mesh/mesh-solid.ts";
import type { Model, Solid } from "../../solid.ts";
import { uniteBounds } from "../../transform.ts";
import { wallSolid } from "../../walls.ts";
import { Archive } from "../archive.ts";
import { checkCoordinates, empty } from "../errors.ts";
import { meshModel, NO_THICKNESS } from "../mesh-model.ts";
import { mergeMeshes, type PlacedMesh, readBodies } from "./placed-meshes.ts";
import type { MeshRole } from "./slicer-roles.ts";

export function read3mf(bytes: Buffer): Model {
  const { bodies, unprintable } = readBodies(new Archive(bytes));
  if (bodies.length === 0)
    throw empty(
      unprintable > 0 ? "every item of its build is marked as not printable" : "its build has no items",
    );
  const all = bodies.flat();
  const notes = new Set<string>();
  const material = bodies.flatMap((body) => carve(body, notes));
  const supports = [...fill(withRole(all, "solid-support"), notes), ...walls(withRole(all, "support"))];
  const counted = (verb: string, role: MeshRole, noun: string): void => {
    const count = withRole(all, role).length;
    if (count > 0) notes.add(`${verb} ${plural(count, noun)}.`);
  };
  counted("Left out", "modifier", "modifier volume");
  counted("Left out", "surface", "surface object");
  counted("Cut away", "negative", "negative volume");
  counted("Built as thin walls:", "support", "support object");
  if (unprintable > 0) notes.add(`Left out ${plural(unprintable, "item")} marked as not printable.`);

  if (withRole(all, "material").length === 0 && supports.length > 0)
    return modelOf(supports, [], ["The file holds only supports, which were taken as the part.", ...notes]);
  if (material.length > 0) return modelOf(material, supports, [...notes]);
  if (all.some(({ role }) => role === "material" || role === "surface")) throw empty(NO_THICKNESS);
  throw empty(`it holds ${withRole(all, "modifier").length > 0 ? "only modifiers" : "no triangles"}`);
}

function modelOf(material: Solid[], supports: Solid[], notes: string[]): Model {
  const solid = uniteSolids(material);
  const boundsMm = uniteBounds([...material, ...supports].map((each) => each.boundsMm));
  if (supports.length === 0) return { solid, boundsMm, notes };
  return { solid, supports: uniteSolids(supports), boundsMm, notes };
}

function withRole(meshes: PlacedMesh[], role: MeshRole): PlacedMesh[] {
  return meshes.filter((mesh) => mesh.role === role);
}

function carve(body: PlacedMesh[], notes: Set<string>): Solid[] {
  const material = fill(withRole(body, "material"), notes);
  const cutters = fill(withRole(body, "negative"), new Set());
  if (material.length === 0 || cutters.length === 0) return material;
  return [clipSolid(uniteSolids(material), uniteSolids(cutters), "outside")];
}

/** What the triangles enclose, if anything, and each lattice. */
function fill(meshes: PlacedMesh[], notes: Set<string>): Solid[] {
  const lattices = meshes.flatMap(latticeOf);
  const mesh = mergeMeshes(meshes);
  if (mesh.triangles.length === 0) return lattices;
  const model = meshModel(mesh);
  for (const note of model.notes) notes.add(note);
  return model.thick ? [model.solid, ...lattices] : lattices;
}

function latticeOf({ lattice, clipping, matrix }: PlacedMesh): Solid[] {
  if (!lattice?.length) return [];
  const whole = new LatticeSolid(lattice, matrix);
  checkCoordinates("a coordinate or a radius of a beam", ...whole.boundsMm.flat());
  const solid = clipping
    ? clipSolid(whole, meshModel(mergeMeshes([clipping.mesh])).solid, clipping.keep, clipBeams)
    : whole;
  const [min, max] = solid.boundsMm;
  return max.every((mm, axis) => mm > min[axis]) ? [solid] : [];
}

/** The specification forbids filling a `support` mesh, even a closed one. Beams have a thickness of their own. */
function walls(meshes: PlacedMesh[]): Solid[] {
  const lattices = meshes.flatMap(latticeOf);
  const mesh = mergeMeshes(meshes);
  if (mesh.triangles.length === 0) return lattices;
  const surface = meshSolid(mesh);
  checkCoordinates("a coordinate of a vertex", ...surface.boundsMm.flat());
  return [wallSolid(surface), ...lattices];
}
