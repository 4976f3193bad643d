import type { Section, Solid } from "./solid.ts";
import { placementMatrix } from "./transform.ts";

/** Heights in sliced files are rounded, often to 32-bit floats. No layer is nearly as thin as this. */
const ROUNDING_MM = 2e-4;

export interface Layer {
  zMm: number;
  section: Section;
}

/**
 * A stack of layers in rising order, the first and last of them not empty. Each holds the heights above the one
 * before it, up to and including its own; the first holds those above `bottomMm`.
 */
export function layeredSolid(layers: readonly Layer[], bottomMm: number): Solid {
  let [left, front, right, back] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { section } of layers) {
    for (let at = 0; at < section.length; at += 4) {
      left = Math.min(left, section[at]);
      right = Math.max(right, section[at]);
      front = Math.min(front, section[at + 1]);
      back = Math.max(back, section[at + 1]);
    }
  }
  return {
    boundsMm: [
      [left, front, bottomMm],
      [right, back, layers[layers.length - 1].zMm],
    ],
    section(zMm) {
      const z = zMm - ROUNDING_MM;
      let [low, high] = [0, layers.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (layers[middle].zMm < z) low = middle + 1;
        else high = middle;
      }
      return z <= bottomMm || low === layers.length ? new Float64Array() : layers[low].section.slice();
    },
    place(placement) {
      const [a, b, , c, d, , , , scale, dx, dy, dz] = placementMatrix(placement);
      const placed = layers.map(({ zMm, section }): Layer => {
        const moved = new Float64Array(section.length);
        for (let at = 0; at < section.length; at += 2) {
          moved[at] = section[at] * a + section[at + 1] * c + dx;
          moved[at + 1] = section[at] * b + section[at + 1] * d + dy;
        }
        return { zMm: zMm * scale + dz, section: moved };
      });
      return layeredSolid(placed, bottomMm * scale + dz);
    },
  };
}
