import type { Section } from "../solid.ts";
import { type Chains, linkChains } from "./chains.ts";
import { halveSection } from "./halve.ts";
import { sweep } from "./sweep.ts";

/** The area inside a section, in square millimetres, which is exact but for a tangle. Overlaps count once. */
export function sectionArea(section: Section): number {
  const paths = linkChains(section, 0);
  // A sweep takes its bands times their sides, so a lattice is quicker in strips that each hold few of both.
  const halvings = Math.floor(Math.log2(Math.sqrt(paths.chains.length) / 4));
  return Math.max(0, halvings < 2 ? sweptArea(paths) : areaInStrips(section, halvings));
}

function areaInStrips(section: Section, halvings: number): number {
  const halves = halvings > 0 ? halveSection(section) : undefined;
  // Where most edges reach across, each half is as much work as the whole.
  if (!halves || halves[0].length + halves[1].length > 1.5 * section.length)
    return sweptArea(linkChains(section, 0));
  return areaInStrips(halves[0], halvings - 1) + areaInStrips(halves[1], halvings - 1);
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
