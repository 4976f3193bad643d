import { hash } from "../texture.ts";
import { brighten, glint, type Shading, toShare } from "./shading.ts";

/** Machined steel, under trails of dust that run along the stroke. */
export function shadePlate(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, broad, line, strokeAlongRows } = shading;
  const { brightness, scratches } = shading.look.plate;
  for (let column = start; column < end; column++) {
    const along = strokeAlongRows ? column : row;
    const across = strokeAlongRows ? row : column;
    const lines = fine.at(along, (across + (along >> 3)) >> 3) + broad.at(column >> 1, row >> 1);
    const steel = brightness * brighten(scratches * lines);
    const trail = coarse.at(along >> 3, across) + broad.at(along >> 2, across >> 1);
    line[column] = steel + (1 - steel) * toShare(0.15 + scratches * trail);
  }
}

/** Thin crossed walls with powder between them. */
export function shadeSupport(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, key, line } = shading;
  const { width, mmPerPx } = shading.surface.grid;
  const { brightness, hatchMm, texture, glints } = shading.look.support;
  const wallsPerPx = Math.min(0.37, mmPerPx / hatchMm);
  for (let column = start; column < end; column++) {
    const u = (0.8 * column + 0.6 * row) * wallsPerPx;
    const v = (0.8 * row - 0.6 * column) * wallsPerPx;
    const onWall = +(u - Math.floor(u) < 0.3) | +(v - Math.floor(v) < 0.3);
    const rough = 0.7 * fine.at(column, row) + 0.3 * coarse.at(column, row);
    const contrast = texture * (0.6 - 1.2 * onWall + rough);
    line[column] = brightness * brighten(contrast) + 0.5 * glint(hash(key, row * width + column), glints);
  }
}

/** The blade first bares the peaks, and the whole face only once it stands well clear. */
export function shadeRaised(shading: Shading, row: number, start: number, end: number): void {
  const { slopes, line } = shading;
  const { heightUm, grid } = shading.surface;
  const { brightness, sparkle } = shading.look.raised;
  for (let column = start; column < end; column++) {
    const fine = shading.fine.at(column, row);
    const coarse = shading.coarse.at(column, row);
    const bare = toShare(0.6 + heightUm[row * grid.width + column] / 80 + sparkle * (fine + coarse));
    const metal = brightness * brighten(sparkle * (fine + 0.5 * coarse));
    line[column] = (1 - bare + bare * metal) * (1 + slopes.at(column, row));
  }
}

export function shadeDebris(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, slopes, key, line } = shading;
  const { width } = shading.surface.grid;
  const { brightness, sparkle, glints } = shading.look.debris;
  for (let column = start; column < end; column++) {
    const contrast = sparkle * (0.8 * fine.at(column, row) + 0.6 * coarse.at(column, row));
    const lump = brightness * brighten(contrast + slopes.at(column, row));
    line[column] = lump + glint(hash(key, row * width + column), glints);
  }
}

/** Lays patchy dust over older metal, which is in the line already. */
export function addDust(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, broad, line } = shading;
  const { uncoveredDust: dust, powder } = shading.look;
  for (let column = start; column < end; column++) {
    const patchy = 0.5 * (coarse.at(column, row) + broad.at(column >> 1, row >> 1));
    const share = toShare(dust + dust * (1 - dust) * (fine.at(column, row) + patchy));
    line[column] += share * (powder.stale - line[column]);
  }
}
