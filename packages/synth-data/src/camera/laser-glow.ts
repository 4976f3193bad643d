import { SpanReader } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import type { Random } from "../random.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";

/** Draws the star of light round the melt pool, for a frame that was taken before the laser had finished. */
export function paintLaserGlow(reflectance: Reflectance, surface: Surface, random: Random): void {
  const { disturbed, material, grid } = surface;
  const molten: number[] = [];
  for (const run = new SpanReader(disturbed); run.next();) {
    const at = run.row * grid.width + ((run.start + run.end) >> 1);
    if (material[at] === Material.melt) molten.push(at);
  }
  if (molten.length === 0) return;
  const pool = random.pick(molten);
  const [x, y] = [pool % grid.width, Math.floor(pool / grid.width)];
  const corePx = random.logBetween(1.2, 5) / grid.mmPerPx;
  const [rays, turn, spikiness] = [random.integer(3, 7), random.between(0, Math.PI), random.between(0, 1.2)];
  const reachPx = Math.ceil(7 * corePx);
  const { values } = reflectance;
  const [left, right] = [Math.max(0, x - reachPx), Math.min(grid.width, x + reachPx)];
  for (let row = Math.max(0, y - reachPx); row < Math.min(grid.height, y + reachPx); row++) {
    reflectance.touch(row, left, right);
    for (let column = left; column < right; column++) {
      const distance = Math.sqrt((column - x) ** 2 + (row - y) ** 2);
      if (distance >= reachPx) continue;
      const ray = Math.cos(rays * Math.atan2(row - y, column - x) + turn) ** 8;
      const outward = distance / (corePx * (1 + spikiness * ray));
      const glow = (2.5 / (1 + outward ** 2.5)) * (1 - distance / reachPx);
      const at = row * grid.width + column;
      values[at] = Math.min(255, values[at] + glow * POWDER + 0.5);
    }
  }
}
