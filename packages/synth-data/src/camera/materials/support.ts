import { type Look, radians } from "@bedtwin/scene";
import { hash, texel } from "../texture.ts";
import { brighten, glint, ROW, type Shading, toShare } from "./shading.ts";

const { line } = ROW;

/** The width of a wall, as a share of the spacing, unless that is more than {@link WIDEST_WALL_PX}. */
const WALL_SHARE = 0.3;
const WIDEST_WALL_PX = 1.6;

/** How far a place is from the middle of the nearest wall. Both are counted in spacings. */
const TO_WALL: Record<Look["support"]["pattern"], (u: number, v: number) => number> = {
  grid: (u, v) => Math.min(toWhole(u), toWhole(v)),
  lines: (u) => toWhole(u),
  dots: (u, v) => 0.6 * Math.sqrt(toWhole(u) ** 2 + toWhole(v) ** 2),
  zigzag: (u, v) => toWhole(u + toWhole(0.7 * v)),
};

/** Thin walls or pins with powder between them. */
export function shadeSupport(shading: Shading, row: number, start: number, end: number): void {
  const { grid } = shading.surface;
  const look = shading.look.support;
  const { brightness, texture, glints, walls } = look;
  const toWall = TO_WALL[look.pattern];
  const spacingPx = Math.max(2.7, look.hatchMm / grid.mmPerPx);
  const halfWallPx = Math.min(WIDEST_WALL_PX, WALL_SHARE * spacingPx) / 2;
  const cos = Math.cos(radians(look.turnDeg)) / spacingPx;
  const sin = Math.sin(radians(look.turnDeg)) / spacingPx;
  const fine = shading.fine.row(row);
  const coarse = shading.coarse.row(row);
  const first = row * grid.width;
  for (let column = start | 0; column < end; column++) {
    const fromWallPx = spacingPx * toWall(cos * column + sin * row, cos * row - sin * column);
    const onWall = toShare(0.5 + 1.5 * (halfWallPx - fromWallPx));
    const rough = 0.7 * texel(fine, column) + 0.3 * texel(coarse, column);
    const contrast = texture * (0.6 - 1.2 * onWall + rough) + walls * onWall * (1 + 0.4 * rough);
    line[column] = brightness * brighten(contrast) + 0.5 * glint(hash(shading.key, first + column), glints);
  }
}

function toWhole(value: number): number {
  return Math.abs(value - Math.floor(value + 0.5));
}
