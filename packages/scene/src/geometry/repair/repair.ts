import { plural } from "../../words.ts";
import type { HoleRim } from "../mesh/gaps.ts";
import type { Mesh } from "../solid.ts";
import { longestSide, vertexBounds } from "../transform.ts";
import { closeSeams } from "./close-seams.ts";
import { dropDuplicates } from "./duplicates.ts";
import { type Cracks, linkEdges, openVertices } from "./edges.ts";
import { findInsideOut } from "./inside-out.ts";
import { findPatches, reconcilePatches } from "./patches.ts";
import { findRims } from "./boundary-loops.ts";
import { findBodies } from "./shells.ts";
import { compact, nearVertices } from "./weld.ts";

/** As a share of a mesh's size: the widest crack between pieces of one surface. */
const CRACK = 3e-3;

export interface RepairedMesh {
  mesh: Mesh;
  /** The holes that remain, for `meshSolid` to close in each cut. */
  rims: HoleRim[];
  notes: string[];
}

/** Makes a mesh as found in a file fit for `meshSolid`, so that material is where the winding number is not zero. */
export function repairMesh(original: Mesh): RepairedMesh {
  const compacted = compact(original);
  const bounds = vertexBounds(compacted.vertices);
  const size = longestSide(bounds);
  const seamed = closeSeams(compacted, size);
  let { mesh, edges } = seamed;
  const notes: string[] = [];
  if (seamed.noiseMm) {
    const reachMm = Number(seamed.noiseMm.toPrecision(2));
    notes.push(
      `The triangles do not meet. Corners up to ${reachMm} mm apart were welded, so finer detail may be wrong.`,
    );
  }

  const single = edges.irregular.length > 0 ? dropDuplicates(mesh, edges) : mesh;
  const repeats = (mesh.triangles.length - single.triangles.length) / 3;
  if (repeats > 0) {
    notes.push(`Dropped ${plural(repeats, "repeated triangle")}.`);
    [mesh, edges] = [single, linkEdges(single)];
  }

  const patches = findPatches(mesh, edges);
  reconcilePatches(mesh, edges, patches);
  const { turns } = patches;
  const flipped = countTurned(turns);
  if (flipped > 0) notes.push(`Turned over ${plural(flipped, "flipped triangle")}.`);

  const open = openVertices(mesh, edges);
  const cracks: Cracks = { open, across: nearVertices(mesh.vertices, open, CRACK * size) };
  const bodies = findBodies(mesh, edges, patches, cracks);
  const insideOut = findInsideOut(turnTriangles(mesh, turns), bodies, bounds);
  for (const body of insideOut) for (const triangle of body.triangles) turns[triangle] *= -1;
  if (insideOut.length > 0) {
    notes.push(
      `Turned ${plural(insideOut.length, "inside-out body", "inside-out bodies")} the right way out.`,
    );
  }

  const rims = findRims(mesh, edges, turns, cracks);
  if (rims.length > 0) {
    notes.push(
      `The mesh has ${plural(rims.length, "opening")}; gaps in a section are closed by straight lines.`,
    );
  }
  return { mesh: turnTriangles(mesh, turns), rims, notes };
}

function countTurned(turns: Int8Array): number {
  let count = 0;
  for (let at = turns.indexOf(-1); at >= 0; at = turns.indexOf(-1, at + 1)) count++;
  return count;
}

function turnTriangles(mesh: Mesh, turns: Int8Array): Mesh {
  if (!turns.includes(-1)) return mesh;
  const triangles = mesh.triangles.slice();
  for (let triangle = 0; triangle < turns.length; triangle++) {
    if (turns[triangle] > 0) continue;
    triangles[3 * triangle] = mesh.triangles[3 * triangle + 1];
    triangles[3 * triangle + 1] = mesh.triangles[3 * triangle];
  }
  return { vertices: mesh.vertices, triangles };
}
