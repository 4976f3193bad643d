import { texel } from "../texture.ts";
import { larger, ROW, type Shading, smaller } from "./shading.ts";
import { findSlopes } from "./slopes.ts";

/** A streak is told from a ripple by comparing it with the powder this far to each side. */
const FURROW_REACH_MM = 4;

const { line, slopes } = ROW;

/** A streak is rough with the coarse grains that were dragged along it, and so darker than level powder. */
export function shadePowder(shading: Shading, row: number, start: number, end: number): void {
  const { heightUm, grid } = shading.surface;
  const furrow = +shading.look.powder.furrow;
  const coarse = shading.coarse.row(row);
  const broad = shading.broad.row(row >> 1);
  const reachPx = Math.ceil(FURROW_REACH_MM / grid.mmPerPx) | 0;
  const first = row * grid.width;
  const last = (grid.width - 1) | 0;
  // Across the stroke is either up and down, or sideways.
  const down = shading.strokeAlongRows ? reachPx : 0;
  const aside = reachPx - down;
  const above = Math.max(0, row - down) * grid.width;
  const below = Math.min(grid.height - 1, row + down) * grid.width;
  findSlopes(shading, row, start, end);
  for (let column = start | 0; column < end; column++) {
    const height = heightUm[first + column];
    const before = Math.abs(height - heightUm[above + Math.max(0, column - aside)]);
    const after = Math.abs(height - heightUm[below + Math.min(last, column + aside)]);
    const depth = smaller(Math.abs(height), larger(before, after));
    const dark = (furrow * depth) / (depth + 12);
    const uneven = 1 + 0.2 * texel(broad, column >> 1) * +(height !== 0);
    line[column] = 1 + slopes[column] * uneven - dark * (uneven + 0.2 * texel(coarse, column));
  }
}

export function shadeStale(shading: Shading, row: number, start: number, end: number): void {
  const stale = +shading.look.powder.stale;
  const grain = +shading.look.powder.staleGrain;
  const uneven = 0.2 * (1 - stale);
  const fine = shading.fine.row(row);
  const broad = shading.broad.row(row >> 2);
  for (let column = start | 0; column < end; column++) {
    line[column] = (stale + uneven * texel(broad, column >> 2)) * (1 + grain * texel(fine, column));
  }
}

/** Darkens a run that is shaded already. */
export function addSoot(shading: Shading, row: number, start: number, end: number): void {
  const { soot, grid } = shading.surface;
  const gain = shading.look.powder.soot / 255;
  const flecks = +shading.look.powder.flecks;
  const fine = shading.fine.row(row);
  const coarse = shading.coarse.row(row);
  const first = row * grid.width;
  for (let column = start | 0; column < end; column++) {
    const speckle = texel(fine, column);
    const fleck = 5 * larger(0, 0.8 * speckle + 0.6 * texel(coarse, column) - 0.5);
    const thickness = (1 - flecks) * (1 + 0.25 * speckle) + flecks * fleck;
    line[column] *= 1 - smaller(0.7, gain * soot[first + column] * thickness);
  }
}
