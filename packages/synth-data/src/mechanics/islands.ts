import {
  connectedRegions,
  countPixels,
  mapSpans,
  paintSpans,
  radians,
  SpanReader,
  type Spans,
  SUPPORT,
} from "@bedtwin/scene";
import { sectionShape } from "./section-shape.ts";
import type { Voxels } from "./voxels.ts";

/** Directions in the plane are tabled in steps of this, over half a turn. */
export const DIRECTION_STEP_DEG = 5;
export const UNIT_VECTORS = Array.from({ length: 180 / DIRECTION_STEP_DEG }, (_, step) => [
  Math.cos(radians(step * DIRECTION_STEP_DEG)),
  Math.sin(radians(step * DIRECTION_STEP_DEG)),
]);

/** About the smallest spot that a laser melts. */
const LEAST_ISLAND_MM2 = 0.04;

/** A symmetric 2 × 2 matrix. */
type Tensor = [xx: number, yy: number, xy: number];

/** A separate piece of a section. */
export interface Island {
  /** Its pixels of the part, without supports. */
  metal: Spans;
  /** How wide it is to a blade that travels in each of `UNIT_VECTORS`. */
  widthsMm: number[];
  /**
   * How far a unit force bends its top when Young's modulus is 1, as a beam that is fixed at the plate or where it
   * last joined another island. This holds for pins and walls that are thinner than the voxels can show.
   */
  beamCompliance: Tensor;
}

/** The integrals of z⁰, z¹ and z² over the second moment of area, up a beam. */
type Beam = [Tensor, Tensor, Tensor];

/** Follows the islands of a part's sections from the plate up. */
export class IslandTracker {
  readonly #voxels: Voxels;
  /** For each pixel of the last section, its island's number plus 1. */
  readonly #labels: Uint16Array;
  #beams: Beam[] = [];
  #layers = 0;

  constructor(voxels: Voxels) {
    this.#voxels = voxels;
    this.#labels = new Uint16Array(voxels.pixels.width * voxels.pixels.height);
  }

  /** Those of the next layer of voxels. */
  next(): Island[] {
    const { sections, pixels, voxelMm } = this.#voxels;
    // A sliver of support, or a speck where a cut grazes an edge, carries nothing that later grows over it.
    const regions = connectedRegions(sections[this.#layers]).filter(
      (region) => countPixels(metalOf(region)) * pixels.mmPerPx ** 2 >= LEAST_ISLAND_MM2,
    );
    const [fromMm, toMm] = [this.#layers * voxelMm, ++this.#layers * voxelMm];
    this.#beams = regions.map((region) => {
      const [below, flexibility] = [this.#beamUnder(region), this.#flexibility(region)];
      const integral = (power: number): Tensor =>
        flexibility.map(
          (value, at) =>
            (below?.[power][at] ?? 0) + (value * (toMm ** (power + 1) - fromMm ** (power + 1))) / (power + 1),
        ) as Tensor;
      return [integral(0), integral(1), integral(2)];
    });
    this.#labels.fill(0);
    for (const [at, region] of regions.entries()) paintSpans(region, this.#labels, pixels.width, at + 1);

    return regions.map((region, index) => {
      const metal = metalOf(region);
      const [zeroth, first, second] = this.#beams[index];
      const beamCompliance = zeroth.map(
        (value, at) => toMm ** 2 * value - 2 * toMm * first[at] + second[at],
      ) as Tensor;
      return { metal, widthsMm: this.#widthsMm(metal), beamCompliance };
    });
  }

  /** The one beam that a region continues, if it stands on only one. */
  #beamUnder(region: Spans): Beam | undefined {
    const [labels, { width }] = [this.#labels, this.#voxels.pixels];
    let found = 0;
    for (const run = new SpanReader(region); run.next();) {
      for (let at = run.row * width + run.start, end = at + run.end - run.start; at < end; at++) {
        if (labels[at] === 0 || labels[at] === found) continue;
        if (found > 0) return undefined;
        found = labels[at];
      }
    }
    return this.#beams[found - 1];
  }

  /** The inverse of a region's second moments of area. */
  #flexibility(region: Spans): Tensor {
    const grid = this.#voxels.pixels;
    const { pixels, axisX, axisY, lengthMm, thicknessMm } = sectionShape(region, grid);
    const [along, across] = [lengthMm, thicknessMm].map((mm) => 12 / (pixels * (grid.mmPerPx * mm) ** 2));
    // Rows count against y.
    return [
      along * axisX ** 2 + across * axisY ** 2,
      along * axisY ** 2 + across * axisX ** 2,
      (across - along) * axisX * axisY,
    ];
  }

  #widthsMm(metal: Spans): number[] {
    return UNIT_VECTORS.map(([x, y]) => {
      let [least, most] = [Infinity, -Infinity];
      for (const run = new SpanReader(metal); run.next();) {
        least = Math.min(least, run.start * y + run.row * x);
        most = Math.max(most, (run.end - 1) * y + run.row * x);
      }
      return (most - least + 1) * this.#voxels.pixels.mmPerPx;
    });
  }
}

function metalOf(region: Spans): Spans {
  return mapSpans(region, (value) => (value & SUPPORT ? 0 : value));
}
