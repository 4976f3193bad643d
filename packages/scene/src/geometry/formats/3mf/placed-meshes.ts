import { sumBy } from "../../../numbers.ts";
import { type Lattice, PRIMITIVE_SIZE } from "../../lattice/lattice.ts";
import { checkLimit } from "../../limits.ts";
import type { Mesh } from "../../solid.ts";
import { compose, IDENTITY, isMirror, type Matrix, transformVertices } from "../../transform.ts";
import type { Archive } from "../archive.ts";
import { broken, unsupported } from "../errors.ts";
import { type ModelObject, type ModelPart, readModelPart, type ObjectReference } from "./model-part.ts";
import { type MeshRole, readSlicerRoles } from "./slicer-roles.ts";
import { readXml } from "./xml.ts";

/** Some triangles of an object, with its lattice, at one of the places where the build has it. */
export interface PlacedMesh {
  /** The same for copies that lie exactly on each other. */
  key: string;
  role: MeshRole;
  vertices: Float64Array;
  triangles: Float64Array;
  matrix: Matrix;
  lattice?: Lattice;
  clipping?: { mesh: PlacedMesh; keep: "inside" | "outside" };
}

const ROLES_BY_TYPE = new Map<string, MeshRole>([
  ["support", "support"],
  ["solidsupport", "solid-support"],
  ["surface", "surface"],
  ["other", "modifier"],
]);

/** The meshes of the build, grouped as {@link groupByCutters} says. Nothing is copied yet, so limits refuse at once. */
export function readBodies(archive: Archive): { bodies: PlacedMesh[][]; unprintable: number } {
  const parts = new Map<string, ModelPart>();
  const partAt = (name: string): ModelPart => {
    if (!parts.has(name)) {
      const bytes = archive.read(name);
      if (!bytes) throw broken(`its part ${name} is missing`);
      parts.set(name, readModelPart(name, bytes));
    }
    return parts.get(name)!;
  };
  const objectAt = (part: string, id: string): ModelObject => {
    const object = partAt(part).objects.get(id);
    if (!object) throw broken(`its part ${part} has no object ${JSON.stringify(id)}`);
    return object;
  };
  const root = rootName(archive);
  const { items, unprintable } = partAt(root);
  const slicer = readSlicerRoles(archive);
  let [placed, triangleCount, vertexCount, beamCount] = [0, 0, 0, 0];

  const place = (
    part: string,
    id: string,
    matrix: Matrix,
    role: MeshRole,
    first = 0,
    last = Infinity,
  ): PlacedMesh => {
    const object = objectAt(part, id);
    const [vertices, triangles] = [
      object.vertices.view(),
      object.triangles.view().subarray(3 * first, 3 * last + 3),
    ];
    checkLimit("triangles", (triangleCount += triangles.length / 3));
    checkLimit("vertices", (vertexCount += vertices.length / 3));
    return { key: [part, id, role, first, last, matrix].join(" "), role, vertices, triangles, matrix };
  };

  const expand = (
    reference: ObjectReference,
    outer: Matrix,
    given: MeshRole | undefined,
    depth: number,
  ): PlacedMesh[] => {
    checkLimit("levels of components", depth);
    const { part, id } = fullResolution(reference, objectAt(reference.part, reference.id));
    const object = objectAt(part, id);
    const matrix = compose(reference.matrix, outer);
    // The type of an object with components is ignored.
    const role = given ?? (object.components.length > 0 ? undefined : ROLES_BY_TYPE.get(object.type));

    const listed = (part === root && slicer.volumes.get(id)) || [];
    checkLimit("placed objects", (placed += Math.max(1, listed.length)));
    const meshes = listed.some((volume) => volume.role !== "material")
      ? listed.map((volume) => place(part, id, matrix, role ?? volume.role, volume.first, volume.last))
      : [place(part, id, matrix, role ?? "material")];
    if (object.lattice) {
      const { primitives, clipping } = object.lattice;
      checkLimit("beams", (beamCount += primitives.length / PRIMITIVE_SIZE));
      meshes[0].lattice = primitives;
      meshes[0].clipping = clipping && {
        mesh: place(part, clipping.id, matrix, "material"),
        keep: clipping.keep,
      };
    }
    const roles = part === root ? slicer.components.get(id) : undefined;
    const nested = object.components.flatMap((component, at) =>
      expand(component, matrix, role ?? roles?.of(component.id, at), depth + 1),
    );
    return [...meshes.filter(({ triangles, lattice }) => triangles.length > 0 || lattice), ...nested];
  };
  return { bodies: groupByCutters(items.map((item) => expand(item, IDENTITY, undefined, 0))), unprintable };
}

/** A preview or an obfuscated shape must never be built in the place of the real one. */
function fullResolution(
  reference: ObjectReference,
  { resolution, fullAlternative }: ModelObject,
): Pick<ObjectReference, "part" | "id"> {
  if (resolution === "fullres") return reference;
  if (fullAlternative) return fullAlternative;
  throw unsupported(
    `its object ${reference.id} is marked as ${resolution}, and has no mesh at full resolution`,
  );
}

/**
 * A negative volume cuts its own item and no other, so items are joined only if they have the same ones. A copy that
 * lies exactly on another adds nothing, and is dropped.
 */
function groupByCutters(items: PlacedMesh[][]): PlacedMesh[][] {
  const bodies = new Map<string, Map<string, PlacedMesh>>();
  for (const meshes of items) {
    const cutters = meshes.flatMap(({ role, key }) => (role === "negative" ? key : [])).join();
    const body = bodies.get(cutters) ?? new Map<string, PlacedMesh>();
    for (const mesh of meshes) body.set(mesh.key, mesh);
    bodies.set(cutters, body);
  }
  return [...bodies.values()].map((body) => [...body.values()]);
}

function rootName(archive: Archive): string {
  let root = "/3D/3dmodel.model";
  readXml("_rels/.rels", archive.read("_rels/.rels") ?? Buffer.from("<none/>"), (_, { Type, Target }) => {
    if (Type?.endsWith("/3dmodel") && Target) root = Target;
  });
  return root;
}

export function mergeMeshes(placed: readonly PlacedMesh[]): Mesh {
  const meshes = placed.filter((mesh) => mesh.triangles.length > 0);
  const vertices = new Float64Array(sumBy(meshes, (mesh) => mesh.vertices.length));
  const triangles = new Uint32Array(sumBy(meshes, (mesh) => mesh.triangles.length));
  let [firstVertex, length] = [0, 0];
  for (const mesh of meshes) {
    transformVertices(mesh.vertices, mesh.matrix, vertices.subarray(3 * firstVertex));
    // A mirror image would be inside out.
    const swap = isMirror(mesh.matrix) ? 1 : 0;
    for (let at = 0; at < mesh.triangles.length; at += 3) {
      triangles[length++] = firstVertex + mesh.triangles[at + swap];
      triangles[length++] = firstVertex + mesh.triangles[at + 1 - swap];
      triangles[length++] = firstVertex + mesh.triangles[at + 2];
    }
    firstVertex += mesh.vertices.length / 3;
  }
  return { vertices, triangles };
}
