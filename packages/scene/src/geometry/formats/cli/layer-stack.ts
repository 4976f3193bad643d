// From drawings to solids: contours enclose metal, and lines outside them are walls of one track.
import { bottomOf, layeredSolid } from "../../layered-solid.ts";
import { joinSections } from "../../section/join.ts";
import type { Section, Solid } from "../../solid.ts";
import { wallSolid } from "../../walls.ts";
import { contourSection } from "./contours.ts";
import type { Drawing } from "./drawing.ts";
import { joinLines } from "./join-lines.ts";
import { linesOutside } from "./lines-outside.ts";

const NONE = new Float64Array();

export interface DrawnSolids {
  /** What the contours enclose. */
  filled?: Solid;
  walls?: Solid;
}

/**
 * `outlines` gives the contours: its closed polylines or, if it has none, the loops that its lines form. The rest of its
 * lines and those of `others` are fill where they lie within a contour, and walls elsewhere.
 */
export function solidsOf(heightsMm: number[], outlines: Drawing, others?: Drawing): DrawnSolids {
  const layers = heightsMm.map((zMm) => {
    const layer = outlines.layers.get(zMm);
    const lines = layer?.lines.view() ?? NONE;
    const { contours, loose } = outlines.hasContours
      ? { contours: layer?.contours() ?? [], loose: lines }
      : joinLines(lines);
    const section = contourSection(contours);
    const other = others?.layers.get(zMm);
    const rest = joinSections([loose, other?.lines.view() ?? NONE, contourSection(other?.contours() ?? [])]);
    return { section, lines: linesOutside(rest, section) };
  });
  const [filled, surface] = (["section", "lines"] as const).map((kind) =>
    stackOf(
      heightsMm,
      layers.map((layer) => layer[kind]),
    ),
  );
  return { filled, walls: surface && wallSolid(surface) };
}

export function heightsOf(...drawings: Drawing[]): number[] {
  return [...new Set(drawings.flatMap(({ layers }) => [...layers.keys()]))].sort((a, b) => a - b);
}

function stackOf(heightsMm: number[], sections: Section[]): Solid | undefined {
  const first = sections.findIndex((section) => section.length > 0);
  if (first < 0) return undefined;
  const end = sections.findLastIndex((section) => section.length > 0) + 1;
  const layers = sections.slice(first, end).map((section, at) => ({ zMm: heightsMm[first + at], section }));
  return layeredSolid(layers, bottomOf(heightsMm, first));
}
