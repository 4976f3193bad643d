import { sumBy } from "../../../numbers.ts";
import { checkLimit } from "../../limits.ts";
import type { Mesh } from "../../solid.ts";
import { compose, IDENTITY, isMirror, type Matrix, transformVertices } from "../../transform.ts";
import { broken, unsupported } from "../errors.ts";
import type { Archive } from "./archive.ts";
import { type ModelPart, readModelPart, type Reference } from "./model-part.ts";
import { readSlicerRoles, type MeshRole } from "./slicer-roles.ts";
import { readXml } from "./xml.ts";

/** Some triangles of an object, at one of the places where the build has it. */
export interface PlacedMesh {
  role: MeshRole;
  vertices: Float64Array;
  triangles: Float64Array;
  matrix: Matrix;
}

const ROLES_BY_TYPE = new Map<string, MeshRole>([
  ["support", "support"],
  ["solidsupport", "support"],
  ["other", "modifier"],
]);

/** The pieces of each build item. Nothing is copied yet, so a file past the limits is refused at once. */
export function readItems(archive: Archive): { items: PlacedMesh[][]; unprintable: number } {
  const parts = new Map<string, ModelPart>();
  const partAt = (name: string): ModelPart => {
    if (!parts.has(name)) {
      const bytes = archive.read(name);
      if (!bytes) throw broken(`its part ${name} is missing`);
      parts.set(name, readModelPart(name, bytes));
    }
    return parts.get(name)!;
  };
  const root = rootName(archive);
  const { items, unprintable } = partAt(root);
  const slicer = readSlicerRoles(archive);
  let [placed, triangleCount, vertexCount] = [0, 0, 0];

  const expand = (
    { part, id, matrix: own }: Reference,
    outer: Matrix,
    given: MeshRole | undefined,
    depth: number,
  ): PlacedMesh[] => {
    checkLimit("levels of components", depth);
    const object = partAt(part).objects.get(id);
    if (!object) throw broken(`its part ${part} has no object ${JSON.stringify(id)}`);
    if (object.hasBeams)
      throw unsupported("it uses the 3MF beam lattice extension, which cannot be built here");
    const matrix = compose(own, outer);
    const role = given ?? ROLES_BY_TYPE.get(object.type);

    const listed = (part === root && slicer.volumes.get(id)) || [];
    const volumes = listed.some((volume) => volume.role !== "material")
      ? listed
      : [{ first: 0, last: Infinity, role }];
    checkLimit("placed objects", (placed += Math.max(1, listed.length)));
    const pieces = volumes.map((volume): PlacedMesh => ({
      role: role ?? volume.role ?? "material",
      vertices: object.vertices.view(),
      triangles: object.triangles.view().subarray(3 * volume.first, 3 * volume.last + 3),
      matrix,
    }));
    for (const { triangles, vertices } of pieces) {
      checkLimit("triangles", (triangleCount += triangles.length / 3));
      checkLimit("vertices", (vertexCount += vertices.length / 3));
    }
    const roles = part === root ? slicer.components.get(id) : undefined;
    const nested = object.components.flatMap((component, at) =>
      expand(component, matrix, role ?? roles?.of(component.id, at), depth + 1),
    );
    return [...pieces.filter((piece) => piece.triangles.length > 0), ...nested];
  };
  // An item with a negative volume is carved by itself, so one that repeats another would be carved again.
  const distinct = new Map(items.map((item) => [JSON.stringify(item), item]));
  return { items: [...distinct.values()].map((item) => expand(item, IDENTITY, undefined, 0)), unprintable };
}

function rootName(archive: Archive): string {
  let root = "/3D/3dmodel.model";
  readXml("_rels/.rels", archive.read("_rels/.rels") ?? Buffer.from("<none/>"), (_, { Type, Target }) => {
    if (Type?.endsWith("/3dmodel") && Target) root = Target;
  });
  return root;
}

/** A copy that lies exactly on another adds nothing, but would cost memory until the repairs remove it. */
function withoutRepeats(pieces: readonly PlacedMesh[]): PlacedMesh[] {
  const seen = new Map<ArrayBufferLike, Set<string>>();
  return pieces.filter(({ triangles: { buffer, byteOffset, length }, matrix }) => {
    const places = seen.get(buffer) ?? new Set();
    seen.set(buffer, places);
    return places.size < places.add(`${byteOffset} ${length} ${matrix}`).size;
  });
}

export function mergePieces(placed: readonly PlacedMesh[]): Mesh {
  const pieces = withoutRepeats(placed);
  const vertices = new Float64Array(sumBy(pieces, (piece) => piece.vertices.length));
  const triangles = new Uint32Array(sumBy(pieces, (piece) => piece.triangles.length));
  let [firstVertex, length] = [0, 0];
  for (const piece of pieces) {
    transformVertices(piece.vertices, piece.matrix, vertices.subarray(3 * firstVertex));
    // A mirror image would be inside out.
    const swap = isMirror(piece.matrix) ? 1 : 0;
    for (let at = 0; at < piece.triangles.length; at += 3) {
      triangles[length++] = firstVertex + piece.triangles[at + swap];
      triangles[length++] = firstVertex + piece.triangles[at + 1 - swap];
      triangles[length++] = firstVertex + piece.triangles[at + 2];
    }
    firstVertex += piece.vertices.length / 3;
  }
  return { vertices, triangles };
}
