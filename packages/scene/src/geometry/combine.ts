import { sumBy } from "../numbers.ts";
import { clipSection } from "./section/clip.ts";
import { joinSections } from "./section/join.ts";
import type { FilePart, Model, Point3, Solid } from "./solid.ts";
import { uniteBounds } from "./transform.ts";

/** All that is in any of the solids, which must not be inside out. */
export function uniteSolids(solids: readonly Solid[]): Solid {
  if (solids.length === 1) return solids[0];
  return {
    boundsMm: uniteBounds(solids.map((solid) => solid.boundsMm)),
    vertexCount: sumBy(solids, (solid) => solid.vertexCount),
    section: (zMm, pixelMm) => joinSections(solids.map((solid) => solid.section(zMm, pixelMm))),
    place: (placement) => uniteSolids(solids.map((solid) => solid.place(placement))),
  };
}

/** What is left of a solid on one side of another. The bounds are those that it cannot pass, and may not be reached. */
export function clipSolid(
  material: Solid,
  cutter: Solid,
  keep: "inside" | "outside",
  clip = clipSection,
): Solid {
  const [min, max] = material.boundsMm;
  const [low, high] = keep === "inside" ? cutter.boundsMm : material.boundsMm;
  return {
    boundsMm: [
      min.map((mm, axis) => Math.max(mm, low[axis])) as Point3,
      max.map((mm, axis) => Math.min(mm, high[axis])) as Point3,
    ],
    vertexCount: material.vertexCount + cutter.vertexCount,
    section: (zMm) => clip(material.section(zMm), cutter.section(zMm), keep),
    place: (placement) => clipSolid(material.place(placement), cutter.place(placement), keep, clip),
  };
}

/** The parts of a file as one model's. */
export function uniteParts(parts: FilePart[]): Pick<Model, "solid" | "supports" | "parts"> {
  const supports = parts.flatMap((part) => part.supports ?? []);
  return {
    solid: uniteSolids(parts.map(({ solid }) => solid)),
    supports: supports.length > 0 ? uniteSolids(supports) : undefined,
    parts,
  };
}
