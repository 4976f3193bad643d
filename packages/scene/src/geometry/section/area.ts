import type { Section } from "../solid.ts";
import { type Chains, linkChains } from "./chains.ts";
import { halveSection } from "./halve.ts";
import { sweep } from "./sweep.ts";

/** The exact area inside a section, in square millimetres. Where outlines overlap, it counts once. */
export function sectionArea(section: Section): number {
  const paths = linkChains(section, 0);
  // A sweep takes its bands times their sides, so a lattice is quicker in strips that each hold few of both.
  const halvings = Math.floor(Math.log2(Math.sqrt(paths.chains.length) / 4));
  return Math.max(0, halvings < 2 ? sweptArea(paths) : areaInStrips(section, halvings));
}

function areaInStrips(section: Section, halvings: number): number {
  if (halvings === 0) return sweptArea(linkChains(section, 0));
  const [left, right] = halveSection(section);
  return areaInStrips(left, halvings - 1) + areaInStrips(right, halvings - 1);
}

function sweptArea(paths: Chains): number {
  let area = 0;
  sweep(paths, (sides) => {
    let winding = 0;
    for (let at = 1; at < sides.length; at++) {
      winding += sides[at - 1].chain.direction;
      if (winding !== 0) area += sides[at].integral - sides[at - 1].integral;
    }
  });
  return area;
}
