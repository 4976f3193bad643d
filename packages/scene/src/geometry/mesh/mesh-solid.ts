import { HeightIndex, triangleRanges } from "../height-index.ts";
import { joinSections } from "../section/join.ts";
import type { Bounds, Mesh, Placement, Section, Solid } from "../solid.ts";
import { placementMatrix, transformVertices, vertexBounds } from "../transform.ts";
import { cutTriangles } from "./cut.ts";
import { closeGaps, type HoleRim } from "./gaps.ts";

/** Files round heights to 32-bit floats, so a flat top meant for 12.7 mm lies a little above or below it. */
const ROUNDING = 2 ** -22;

class MeshSolid implements Solid {
  readonly boundsMm: Bounds;
  readonly vertexCount: number;
  readonly #mesh: Mesh;
  readonly #rims: readonly HoleRim[];
  readonly #roundingMm: number;
  #index: HeightIndex | undefined;

  constructor(mesh: Mesh, rims: readonly HoleRim[], roundingMm?: number) {
    const [min, max] = (this.boundsMm = vertexBounds(mesh.vertices));
    this.vertexCount = mesh.vertices.length / 3;
    this.#mesh = mesh;
    this.#rims = rims;
    this.#roundingMm = roundingMm ?? ROUNDING * Math.max(-min[2], max[2]);
  }

  section(zMm: number): Section {
    const z = zMm - this.#roundingMm;
    this.#index ??= new HeightIndex(triangleRanges(this.#mesh), this.boundsMm[0][2], this.boundsMm[1][2]);
    const edges = cutTriangles(this.#mesh, this.#index.near(z), z);
    if (this.#rims.length === 0) return edges;
    return joinSections([edges, closeGaps(this.#mesh.vertices, this.#rims, z)]);
  }

  place(placement: Placement): Solid {
    const vertices = transformVertices(this.#mesh.vertices, placementMatrix(placement));
    const mesh = { vertices, triangles: this.#mesh.triangles };
    return new MeshSolid(mesh, this.#rims, this.#roundingMm * placement.scale);
  }
}

/** The solid inside a mesh that is wound consistently, and closed but for the holes within `rims`. */
export function meshSolid(mesh: Mesh, rims: readonly HoleRim[] = []): Solid {
  return new MeshSolid(mesh, rims);
}
