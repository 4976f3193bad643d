import { Material } from "../../bed/surface.ts";
import { brighten, ROW, type Shading, toShare } from "./shading.ts";
import { findSlopes } from "./slopes.ts";

const { line, slopes } = ROW;

/**
 * Metal that stands through the powder. Its edge is a bare, dark lip with glints. Powder rides up over the face
 * behind, where the blade bares only the peaks.
 */
export function shadeRaised(shading: Shading, row: number, start: number, end: number): void {
  const { heightUm, grid } = shading.surface;
  const { raised, lip } = shading.look;
  const lipPx = lip.widthMm / grid.mmPerPx;
  // Gaussian noise passes this level in about the wanted share of pixels.
  const glintsFrom = 0.59 * Math.log(1 / lip.glints - 1);
  findSlopes(shading, row, start, end);
  for (let column = start; column < end; column++) {
    const fine = shading.fine.at(column, row);
    const coarse = shading.coarse.at(column, row);
    const standsUm = heightUm[row * grid.width + column];
    const peaks = toShare(0.6 + standsUm / 80 + raised.sparkle * (fine + coarse));
    const bare = peaks * toShare(1 - lip.faceDust * (1 - 0.3 * (fine + coarse) * lip.faceDust));
    const metal = raised.brightness * brighten(raised.sparkle * (fine + 0.5 * coarse));
    const face = 1 - bare + bare * metal;
    const inLip = lipPx * (1 + 0.3 * coarse) + 1 - pixelsToEdge(shading, row, column, 1.6 * lipPx + 1);
    const onLip = toShare(inLip) * toShare(0.25 + standsUm / 40);
    const shine = toShare(0.75 * fine - 0.65 * shading.coarse.at(column + 64, row) - glintsFrom);
    const edge = lip.brightness * brighten(0.15 * fine) + 1.8 * shine;
    line[column] = (face + onLip * (edge - face)) * (1 + slopes[column]);
  }
}

/** How far it is along a row or a column to where the raised metal ends, up to `mostPx`. */
function pixelsToEdge({ surface }: Shading, row: number, column: number, mostPx: number): number {
  const { material, grid } = surface;
  const at = row * grid.width + column;
  let step = 1;
  for (; step < mostPx; step++) {
    const down = step * grid.width;
    const isInside =
      material[at - step] === Material.raised &&
      material[at + step] === Material.raised &&
      material[at - down] === Material.raised &&
      material[at + down] === Material.raised;
    if (!isInside) break;
  }
  return step;
}
