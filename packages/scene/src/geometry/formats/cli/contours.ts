import { sumBy } from "../../../numbers.ts";
import type { Section } from "../../solid.ts";

/** The directions with which a file marks a polyline. */
export const [HOLE, OUTLINE, OPEN] = [0, 1, 2];

/** A closed polyline. Its points are x and y in turn. */
export interface Contour {
  direction: number;
  points: Float64Array;
}

/** 1 for anticlockwise, -1 for clockwise, and 0 for no area. */
export function windingOf(points: Float64Array): number {
  let sum = 0;
  for (let at = 2; at + 2 < points.length; at += 2) {
    sum +=
      (points[at] - points[0]) * (points[at + 3] - points[1]) -
      (points[at + 2] - points[0]) * (points[at + 1] - points[1]);
  }
  return Math.sign(sum);
}

/** A hole both runs clockwise and is marked as one. Where all of a layer's contours run one way, the marks decide. */
export function contourSection(contours: Contour[]): Section {
  const turns = contours.map(({ points }) => windingOf(points));
  const oneWay = !(turns.includes(1) && turns.includes(-1));
  const section = new Float64Array(sumBy(contours, ({ points }) => 2 * points.length));
  let length = 0;
  contours.forEach(({ points, direction }, index) => {
    const reverse = oneWay && direction === (turns[index] > 0 ? HOLE : OUTLINE);
    for (let at = 0; at < points.length; at += 2, length += 4) {
      const next = (at + 2) % points.length;
      const [from, to] = reverse ? [next, at] : [at, next];
      section[length] = points[from];
      section[length + 1] = points[from + 1];
      section[length + 2] = points[to];
      section[length + 3] = points[to + 1];
    }
  });
  return section;
}
