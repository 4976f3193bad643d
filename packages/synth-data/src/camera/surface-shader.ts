import { type Machine, toPx } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { paintLaserGlow } from "./laser-glow.ts";
import type { Beam } from "./lighting.ts";
import { MeltShader } from "./materials/melt.ts";
import { Outline } from "./materials/outline.ts";
import { shadePowder, shadeStale, throughSoot } from "./materials/powder.ts";
import type { Shading } from "./materials/shading.ts";
import { Slopes } from "./materials/slopes.ts";
import { addDust, shadeDebris, shadePlate, shadeRaised, shadeSupport } from "./materials/solids.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";
import { hash, hashKey, Pattern } from "./texture.ts";

/** Shadows are cut off at this length, so that nothing changes a distant pixel. */
const LONGEST_SHADOW_PX = 4;

/** Works out how bright each disturbed pixel of a surface is under one beam, a run of one material at a time. */
export class SurfaceShader {
  readonly #shading: Shading;
  readonly #beam: Beam;
  readonly #melt: MeltShader;
  readonly #oldMelt: MeltShader;
  readonly #glow: Random;

  constructor({ look, recoater }: Machine, beam: Beam, seed: number, surface: Surface) {
    const { grid, layer, attempt } = surface;
    const random = new Random(seed, "surface", layer, attempt);
    this.#shading = {
      surface,
      look,
      strokeAlongRows: recoater.direction.endsWith("x"),
      slopes: new Slopes(surface, beam, look.powder.relief),
      outline: new Outline(surface),
      fine: new Pattern(look.melt.sparkleMm / grid.mmPerPx, random),
      coarse: new Pattern(2.2, random),
      broad: new Pattern(8, random),
      key: hashKey(random),
      line: new Float64Array(grid.width),
    };
    this.#beam = beam;
    this.#melt = new MeltShader(look.melt, grid, beam, seed, layer);
    this.#oldMelt = new MeltShader(look.melt, grid, beam, seed, layer - 1);
    this.#glow = new Random(seed, "glow", layer);
  }

  paint(reflectance: Reflectance): void {
    const { surface, look } = this.#shading;
    const { disturbed } = surface;
    const standing: number[] = [];
    reflectance.clear();
    for (let span = 0; span < disturbed.length; span += 4) {
      const row = disturbed[span];
      const start = disturbed[span + 1];
      const end = disturbed[span + 2];
      reflectance.touch(row, start, end);
      this.#shadeSpan(row, start, end, standing);
      this.#store(reflectance.values, row, start, end);
    }
    this.#castShadows(reflectance, standing);
    this.#paintSpecks(reflectance);
    if (this.#glow.chance(look.light.laserGlow)) paintLaserGlow(reflectance, surface, this.#glow);
  }

  /** Adds the pixels that can cast a shadow to `standing`. */
  #shadeSpan(row: number, start: number, end: number, standing: number[]): void {
    const { material, grid } = this.#shading.surface;
    const first = row * grid.width;
    for (let from = start, to = start; from < end; from = to) {
      const kind = material[first + from];
      while (to < end && material[first + to] === kind) to++;
      this.#shadeRun(kind, row, from, to);
      if (kind !== Material.raised && kind !== Material.debris) continue;
      for (let column = from; column < to; column++) standing.push(first + column);
    }
  }

  #shadeRun(kind: number, row: number, start: number, end: number): void {
    const shading = this.#shading;
    if (kind === Material.powder) shadePowder(shading, row, start, end);
    else if (kind === Material.stale) shadeStale(shading, row, start, end);
    else if (kind === Material.melt) this.#melt.shade(shading, row, start, end);
    else if (kind === Material.support) shadeSupport(shading, row, start, end);
    else if (kind === Material.raised) shadeRaised(shading, row, start, end);
    else if (kind === Material.debris) shadeDebris(shading, row, start, end);
    else if (kind === Material.plate) shadePlate(shading, row, start, end);
    else {
      this.#oldMelt.shade(shading, row, start, end);
      addDust(shading, row, start, end);
    }
  }

  /** Turns the shaded line into reflectance, under whatever soot lies on it. */
  #store(values: Uint8Array, row: number, start: number, end: number): void {
    const shading = this.#shading;
    const { line } = shading;
    const { soot, grid } = shading.surface;
    for (let column = start, at = row * grid.width + start; column < end; column++, at++) {
      let brightness = line[column];
      if (soot[at] !== 0) brightness *= throughSoot(shading, column, row, soot[at]);
      values[at] = Math.max(0, Math.min(255, (brightness * POWDER + 0.5) | 0));
    }
  }

  #castShadows(reflectance: Reflectance, standing: readonly number[]): void {
    const { heightUm, material, grid } = this.#shading.surface;
    const { x, y, reach } = this.#beam;
    const { values } = reflectance;
    for (const from of standing) {
      // Powder falls away round whatever stands in it, which widens the shadow.
      const lengthPx = Math.min(
        LONGEST_SHADOW_PX,
        ((150 + 2 * heightUm[from]) * reach) / (1000 * grid.mmPerPx),
      );
      for (let step = 1; step < lengthPx + 1; step++) {
        const column = Math.round((from % grid.width) - step * x);
        const row = Math.round(Math.floor(from / grid.width) - step * y);
        if (column < 0 || row < 0 || column >= grid.width || row >= grid.height) break;
        const at = row * grid.width + column;
        if (material[at] > Material.stale) break;
        const shade = 1 - this.#shading.look.raised.shadow * Math.min(1, lengthPx + 1 - step);
        values[at] = Math.min(values[at], shade * POWDER);
        reflectance.touch(row, column, column + 1);
      }
    }
  }

  /** A grain is smaller than a pixel, but a glint or a shadow makes it look larger than it is. */
  #paintSpecks(reflectance: Reflectance): void {
    const { specks, grid } = this.#shading.surface;
    for (const speck of specks) {
      const [column, row] = toPx(grid, speck.at).map(Math.floor);
      if (column < 0 || row < 0 || column >= grid.width || row >= grid.height) continue;
      const at = row * grid.width + column;
      const share = Math.min(1, 2 * (speck.diameterUm / (1000 * grid.mmPerPx)) ** 2);
      const brightness = hash(this.#shading.key + 1, at) < this.#shading.look.brightSpecks ? 2.2 : 0.3;
      reflectance.values[at] += share * (brightness * POWDER - reflectance.values[at]) + 0.5;
      reflectance.touch(row, column, column + 1);
    }
  }
}
