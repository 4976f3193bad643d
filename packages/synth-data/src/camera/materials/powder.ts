import type { Shading } from "./shading.ts";

/** A streak is told from a ripple by comparing it with the powder this far to each side. */
const FURROW_REACH_MM = 4;

/** A streak is rough with the coarse grains that were dragged along it, and so darker than level powder. */
export function shadePowder(shading: Shading, row: number, start: number, end: number): void {
  const { slopes, coarse, broad, line, strokeAlongRows } = shading;
  const { heightUm, grid } = shading.surface;
  const { furrow } = shading.look.powder;
  const reachPx = Math.ceil(FURROW_REACH_MM / grid.mmPerPx);
  const stride = strokeAlongRows ? grid.width : 1;
  const lastLane = (strokeAlongRows ? grid.height : grid.width) - 1;
  for (let column = start, at = row * grid.width + start; column < end; column++, at++) {
    const slope = slopes.at(column, row);
    const height = heightUm[at];
    if (height === 0) {
      line[column] = 1 + slope;
      continue;
    }
    const lane = strokeAlongRows ? row : column;
    const before = Math.abs(height - heightUm[at - Math.min(reachPx, lane) * stride]);
    const after = Math.abs(height - heightUm[at + Math.min(reachPx, lastLane - lane) * stride]);
    const depth = Math.min(Math.abs(height), Math.max(before, after));
    const dark = (furrow * depth) / (depth + 12);
    const uneven = 1 + 0.2 * broad.at(column >> 1, row >> 1);
    line[column] = 1 + slope * uneven - dark * (uneven + 0.2 * coarse.at(column, row));
  }
}

export function shadeStale(shading: Shading, row: number, start: number, end: number): void {
  const { fine, broad, line } = shading;
  const { stale, staleGrain } = shading.look.powder;
  const uneven = 0.2 * (1 - stale);
  for (let column = start; column < end; column++) {
    line[column] =
      (stale + uneven * broad.at(column >> 2, row >> 2)) * (1 + staleGrain * fine.at(column, row));
  }
}

/** The share of a pixel's brightness that is left under this much soot, from 0 to 255. */
export function throughSoot(
  { fine, coarse, look }: Shading,
  column: number,
  row: number,
  soot: number,
): number {
  const { flecks } = look.powder;
  const speckle = fine.at(column, row);
  const clump = 0.8 * speckle + 0.6 * coarse.at(column, row) - 0.5;
  const thickness = (1 - flecks) * (1 + 0.25 * speckle) + flecks * 2.5 * (clump + Math.abs(clump));
  return 1 - Math.min(0.7, look.powder.soot * soot * thickness * (1 / 255));
}
