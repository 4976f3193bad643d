import type { Section } from "../solid.ts";
import { linkChains } from "./chains.ts";
import { joinSections } from "./join.ts";
import { type Side, sweep } from "./sweep.ts";

/** What is left of a section on one side of another. */
export function clipSection(material: Section, cutter: Section, keep: "inside" | "outside"): Section {
  if (cutter.length === 0) return keep === "outside" ? material : cutter;
  const paths = linkChains(joinSections([material, cutter]), material.length);
  const edges: number[] = [];
  sweep(paths, (sides, bottom, top) => {
    const points = (side: Side): number[][] => {
      const along = [[side.bottomX, bottom]];
      for (let at = side.bottomEdge + 1; at <= side.topEdge; at++) along.push([paths.xs[at], paths.ys[at]]);
      return [...along, [side.topX, top]];
    };
    let [inMaterial, inCutter] = [0, 0];
    for (let at = 1; at < sides.length; at++) {
      const { edge, direction } = sides[at - 1].chain;
      if (edge < material.length) inMaterial += direction;
      else inCutter += direction;
      if (inMaterial === 0 || (inCutter === 0) === (keep === "inside")) continue;
      const loop = [...points(sides[at]), ...points(sides[at - 1]).toReversed()];
      loop.forEach((point, index) => edges.push(...point, ...loop[(index + 1) % loop.length]));
    }
  });
  return Float64Array.from(edges);
}
