import type { Mesh } from "../solid.ts";
import { type Edges, linkEdges, openVertices } from "./edges.ts";
import { weldNear } from "./weld.ts";

/** As shares of a mesh's size: how far apart the vertices of open edges are welded, step by step while any remain. */
const STEPS = [1e-7, 1e-6, 1e-5, 3e-5, 1e-4, 2e-4, 4e-4, 8e-4, 1.6e-3, 3e-3];
/** Steps beyond this could flatten a thin wall, so they are only for meshes whose own noise is as coarse. */
const ROUNDING = 1e-4;
/** Triangles that meet nothing have all their sides open, and loose quads two thirds. */
const LOOSE_SHARE = 0.7;
/** A step that leaves the triangles loose shows the size of the noise. Its outliers lie within so many times that. */
const NOISE_SPREAD = 30;

export interface Seamed {
  mesh: Mesh;
  edges: Edges;
  /** The reach of the last weld, if it went beyond rounding. */
  noiseMm?: number;
}

/** Welds the corners that were meant to be one, reaching no further than it must. */
export function closeSeams(mesh: Mesh, sizeMm: number): Seamed {
  const seamed: Seamed = { mesh, edges: linkEdges(mesh) };
  let lastStep = ROUNDING;
  for (const step of STEPS) {
    if (step > lastStep) break;
    const welded = weldNear(seamed.mesh, openVertices(seamed.mesh, seamed.edges), step * sizeMm);
    if (welded !== seamed.mesh) {
      [seamed.mesh, seamed.edges] = [welded, linkEdges(welded)];
      if (step > ROUNDING) seamed.noiseMm = step * sizeMm;
    }
    if (isLoose(seamed.edges)) lastStep = Math.max(lastStep, NOISE_SPREAD * step);
  }
  return seamed;
}

function isLoose({ rings, irregular }: Edges): boolean {
  return irregular.filter((sides) => sides.length === 1).length > LOOSE_SHARE * rings.length;
}
