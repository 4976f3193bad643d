import { meshSolid } from "../mesh/mesh-solid.ts";
import { repairMesh } from "../repair/repair.ts";
import { sectionArea } from "../section/area.ts";
import type { Mesh, Model, Section, Solid } from "../solid.ts";
import { longestSide, vertexBounds } from "../transform.ts";
import { checkCoordinates, empty } from "./errors.ts";

const PROBES = 32;

export const NO_THICKNESS =
  "it is a surface with no thickness, so there is nothing to melt. Thicken it into a closed solid";

export interface MeshModel extends Model {
  /** Whether the mesh has holes. */
  open: boolean;
  /** Whether any section has an area. */
  thick: boolean;
}

/** Checks and repairs a mesh from a file. */
export function meshModel(original: Mesh): MeshModel {
  if (original.triangles.length === 0) throw empty("it holds no triangles");
  checkCoordinates("a coordinate of a vertex", ...vertexBounds(original.vertices).flat());
  const { mesh, rims, notes } = repairMesh(original);
  const solid = meshSolid(mesh, rims);
  return { solid, boundsMm: solid.boundsMm, notes, open: rims.length > 0, thick: isThick(solid, mesh) };
}

export function requireThick({ solid, boundsMm, notes, thick }: MeshModel): Model {
  if (thick) return { solid, boundsMm, notes };
  throw empty(NO_THICKNESS);
}

/** Probes evenly, and at the heights of triangles, which finds thin plates that lie far apart. */
function isThick(solid: Solid, { vertices, triangles }: Mesh): boolean {
  if (triangles.length === 0) return false;
  const [min, max] = solid.boundsMm;
  const roundingMm = 5e-7 * Math.max(longestSide(solid.boundsMm), ...min.map(Math.abs), ...max.map(Math.abs));
  if (max[2] - min[2] <= roundingMm) return false;
  const boxMm2 = (max[0] - min[0]) * (max[1] - min[1]);
  const hasArea = (z: number): boolean => {
    const section = solid.section(z);
    const roundingMm2 = roundingMm * outlineLength(section);
    return boxMm2 > roundingMm2 && sectionArea(section) > roundingMm2;
  };
  for (let probe = 0.5; probe < PROBES; probe++) {
    const first = 3 * Math.floor((probe / PROBES) * (triangles.length / 3));
    const [a, b, c] = triangles.subarray(first, first + 3);
    if (hasArea(min[2] + (probe / PROBES) * (max[2] - min[2]))) return true;
    if (hasArea((vertices[3 * a + 2] + vertices[3 * b + 2] + vertices[3 * c + 2]) / 3)) return true;
  }
  return false;
}

function outlineLength(section: Section): number {
  let length = 0;
  for (let at = 0; at < section.length; at += 4) {
    length += Math.hypot(section[at + 2] - section[at], section[at + 3] - section[at + 1]);
  }
  return length;
}
