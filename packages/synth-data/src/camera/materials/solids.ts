import { hash, texel } from "../texture.ts";
import { brighten, glint, ROW, type Shading, toShare } from "./shading.ts";
import { findSlopes } from "./slopes.ts";

const { line, slopes } = ROW;

/** Machined steel, under trails of dust that run along the stroke. */
export function shadePlate(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, broad, strokeAlongRows } = shading;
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

export function shadeDebris(shading: Shading, row: number, start: number, end: number): void {
  const { fine, coarse, key } = shading;
  const { width } = shading.surface.grid;
  const { brightness, sparkle, glints } = shading.look.debris;
  findSlopes(shading, row, start, end);
  for (let column = start; column < end; column++) {
    const contrast = sparkle * (0.8 * fine.at(column, row) + 0.6 * coarse.at(column, row));
    const lump = brightness * brighten(contrast + slopes[column]);
    line[column] = lump + glint(hash(key, row * width + column), glints);
  }
}

/** Lays patchy dust over older metal, which is shaded already. */
export function addDust(shading: Shading, row: number, start: number, end: number): void {
  const dust = +shading.look.uncoveredDust;
  const stale = +shading.look.powder.stale;
  const fine = shading.fine.row(row);
  const coarse = shading.coarse.row(row);
  const broad = shading.broad.row(row >> 1);
  for (let column = start | 0; column < end; column++) {
    const patchy = 0.5 * (texel(coarse, column) + texel(broad, column >> 1));
    const share = toShare(dust + dust * (1 - dust) * (texel(fine, column) + patchy));
    line[column] += share * (stale - line[column]);
  }
}
