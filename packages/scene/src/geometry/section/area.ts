import type { Section } from "../solid.ts";
import { linkChains } from "./chains.ts";
import { sweep } from "./sweep.ts";

/** The exact area inside a section, in square millimetres. Where outlines overlap, it counts once. */
export function sectionArea(section: Section): number {
  let area = 0;
  sweep(linkChains(section, 0), (sides) => {
    let winding = 0;
    for (let at = 1; at < sides.length; at++) {
      winding += sides[at - 1].chain.direction;
      if (winding !== 0) area += sides[at].integral - sides[at - 1].integral;
    }
  });
  return Math.max(0, area);
}
