import { sumBy } from "../numbers.ts";
import { subtractSection } from "./section/difference.ts";
import { joinSections } from "./section/join.ts";
import type { Solid } from "./solid.ts";
import { uniteBounds } from "./transform.ts";

/** All that is in any of the solids, which must not be inside out. */
export function uniteSolids(solids: readonly Solid[]): Solid {
  if (solids.length === 1) return solids[0];
  return {
    boundsMm: uniteBounds(solids.map((solid) => solid.boundsMm)),
    vertexCount: sumBy(solids, (solid) => solid.vertexCount),
    section: (zMm) => joinSections(solids.map((solid) => solid.section(zMm))),
    place: (placement) => uniteSolids(solids.map((solid) => solid.place(placement))),
  };
}

/** What a cutter leaves of a solid. The bounds stay those of the whole. */
export function subtractSolid(material: Solid, cutter: Solid): Solid {
  return {
    boundsMm: material.boundsMm,
    vertexCount: material.vertexCount + cutter.vertexCount,
    section: (zMm) => subtractSection(material.section(zMm), cutter.section(zMm)),
    place: (placement) => subtractSolid(material.place(placement), cutter.place(placement)),
  };
}
