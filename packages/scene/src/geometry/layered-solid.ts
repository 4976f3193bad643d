import { sumBy } from "../numbers.ts";
import { sectionBox, transformSection } from "./section/transform.ts";
import type { Section, Solid } from "./solid.ts";
import { placementMatrix } from "./transform.ts";

/** Heights in sliced files are rounded, often to 32-bit floats. No layer is nearly as thin as this. */
const ROUNDING_MM = 2e-4;
/** The thickness given to a file's only layer. */
const LONE_LAYER_MM = 0.05;

export interface SectionLayer {
  zMm: number;
  section: Section;
}

/**
 * The index of the layer that holds a height. Each holds those above the one before it, up to and including its
 * own; the first holds those above `bottomMm`.
 */
export function layerHolding(
  heightsMm: readonly number[],
  bottomMm: number,
  zMm: number,
): number | undefined {
  const z = zMm - ROUNDING_MM;
  let [low, high] = [0, heightsMm.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (heightsMm[middle] < z) low = middle + 1;
    else high = middle;
  }
  return z <= bottomMm || low === heightsMm.length ? undefined : low;
}

/** A file's very first layer has none before it, and is taken to be as thick as the next. */
export function bottomOf(heights: readonly number[], layer: number): number {
  if (layer > 0) return heights[layer - 1];
  return heights[0] - (heights.length > 1 ? heights[1] - heights[0] : LONE_LAYER_MM);
}

/** A stack of layers in rising order, the first and last of them not empty. */
export function layeredSolid(layers: readonly SectionLayer[], bottomMm: number): Solid {
  const heightsMm = layers.map((layer) => layer.zMm);
  const corners = layers.flatMap(({ section }) => (section.length > 0 ? sectionBox(section).flat() : []));
  const [[left, front], [right, back]] = sectionBox(Float64Array.from(corners));
  return {
    boundsMm: [
      [left, front, bottomMm],
      [right, back, layers[layers.length - 1].zMm],
    ],
    vertexCount: sumBy(layers, ({ section }) => section.length / 4),
    section(zMm) {
      const index = layerHolding(heightsMm, bottomMm, zMm);
      return index === undefined ? new Float64Array() : layers[index].section.slice();
    },
    place(placement) {
      const matrix = placementMatrix(placement);
      const height = (zMm: number): number => zMm * placement.scale + placement.moveMm[2];
      return layeredSolid(
        layers.map(({ zMm, section }) => ({ zMm: height(zMm), section: transformSection(section, matrix) })),
        height(bottomMm),
      );
    },
  };
}
