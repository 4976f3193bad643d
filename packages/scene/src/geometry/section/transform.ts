import type { Box } from "../../grid.ts";
import type { Section } from "../solid.ts";
import type { Matrix } from "../transform.ts";

/** A section under the horizontal part of a map. */
export function transformSection(section: Section, [a, b, , c, d, , , , , dx, dy]: Matrix): Section {
  const moved = new Float64Array(section.length);
  for (let at = 0; at < section.length; at += 2) {
    moved[at] = section[at] * a + section[at + 1] * c + dx;
    moved[at + 1] = section[at] * b + section[at + 1] * d + dy;
  }
  return moved;
}

/** The box round a section, or round any points that are listed as x and y in turn. */
export function sectionBox(section: Section): Box {
  let [left, front, right, back] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < section.length; at += 2) {
    left = Math.min(left, section[at]);
    right = Math.max(right, section[at]);
    front = Math.min(front, section[at + 1]);
    back = Math.max(back, section[at + 1]);
  }
  return [
    [left, front],
    [right, back],
  ];
}
