import { type Look, type Machine, toPx } from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { paintLaserGlow } from "./laser-glow.ts";
import type { Beam } from "./lighting.ts";
import { brighten, glint, MeltShader } from "./melt-shader.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";
import { hash, hashKey, Pattern } from "./texture.ts";

/** A streak is told from a ripple by comparing it with the powder this far to each side. */
const FURROW_REACH_MM = 4;

/** Shadows are cut off at this length, so that nothing changes a distant pixel. */
const LONGEST_SHADOW_PX = 4;

/** Works out how bright each disturbed pixel of a surface is under one beam. */
export class SurfaceShader {
  readonly #surface: Surface;
  readonly #look: Look;
  readonly #beam: Beam;
  readonly #strokeAlongRows: boolean;
  readonly #furrowReachPx: number;
  /** From the difference in height between a pixel's two neighbours to the change in its brightness. */
  readonly #slopeGain: number;
  readonly #melt: MeltShader;
  readonly #oldMelt: MeltShader;
  readonly #fine: Pattern;
  readonly #coarse: Pattern;
  readonly #broad: Pattern;
  readonly #key: number;
  readonly #glow: Random;

  constructor({ look, recoater }: Machine, beam: Beam, seed: number, surface: Surface) {
    const { grid, layer, attempt } = surface;
    const random = new Random(seed, "surface", layer, attempt);
    this.#surface = surface;
    this.#look = look;
    this.#beam = beam;
    this.#strokeAlongRows = recoater.direction.endsWith("x");
    this.#furrowReachPx = Math.ceil(FURROW_REACH_MM / grid.mmPerPx);
    this.#slopeGain = (look.powder.relief * beam.reach) / (2000 * grid.mmPerPx);
    this.#melt = new MeltShader(look.melt, grid, beam, seed, layer);
    this.#oldMelt = new MeltShader(look.melt, grid, beam, seed, layer - 1);
    this.#fine = new Pattern(look.melt.sparkleMm / grid.mmPerPx, random);
    this.#coarse = new Pattern(2.2, random);
    this.#broad = new Pattern(8, random);
    this.#key = hashKey(random);
    this.#glow = new Random(seed, "glow", layer);
  }

  paint(reflectance: Reflectance): void {
    const { disturbed } = this.#surface;
    const standing: number[] = [];
    reflectance.clear();
    for (let run = 0; run < disturbed.length; run += 4) {
      reflectance.touch(disturbed[run], disturbed[run + 1], disturbed[run + 2]);
      this.#paintRun(reflectance.values, disturbed[run], disturbed[run + 1], disturbed[run + 2], standing);
    }
    this.#castShadows(reflectance, standing);
    this.#paintSpecks(reflectance);
    if (this.#glow.chance(this.#look.light.laserGlow)) paintLaserGlow(reflectance, this.#surface, this.#glow);
  }

  /** Adds the pixels that can cast a shadow to `standing`. */
  #paintRun(values: Uint8Array, row: number, start: number, end: number, standing: number[]): void {
    const { material, soot, grid } = this.#surface;
    const sootGain = this.#look.powder.soot / 255;
    for (let column = start, at = row * grid.width + start; column < end; column++, at++) {
      const kind = material[at];
      let brightness: number;
      if (kind === Material.powder) brightness = this.#powder(column, row, at);
      else if (kind === Material.stale) brightness = this.#stale(column, row);
      else if (kind === Material.melt) brightness = this.#metal(this.#melt, column, row, at);
      else if (kind === Material.support) brightness = this.#support(column, row, at);
      else if (kind === Material.uncovered) brightness = this.#uncovered(column, row, at);
      else if (kind === Material.plate) brightness = this.#plate(column, row);
      else {
        brightness = kind === Material.raised ? this.#raised(column, row, at) : this.#debris(column, row, at);
        standing.push(at);
      }
      if (soot[at] !== 0) brightness *= 1 - Math.min(0.7, sootGain * soot[at] * this.#sootShare(column, row));
      values[at] = Math.max(0, Math.min(255, brightness * POWDER + 0.5));
    }
  }

  /** How thick the soot is here, beside its mean. */
  #sootShare(column: number, row: number): number {
    const { flecks } = this.#look.powder;
    const fine = this.#fine.at(column, row);
    const fleck = 5 * Math.max(0, 0.8 * fine + 0.6 * this.#coarse.at(column, row) - 0.5);
    return (1 - flecks) * (1 + 0.25 * fine) + flecks * fleck;
  }

  #powder(column: number, row: number, at: number): number {
    const height = Math.abs(this.#surface.heightUm[at]);
    const slope = this.#slope(column, row, at);
    if (height === 0) return 1 + slope;
    // A streak is rough with the coarse grains that were dragged along it, and so darker than level powder.
    const depth = Math.min(height, this.#stepAcrossStroke(column, row, at));
    const broad = this.#broad.at(column >> 1, row >> 1);
    const furrow = (this.#look.powder.furrow * depth) / (depth + 12);
    return 1 + slope * (1 + 0.2 * broad) - furrow * (1 + 0.2 * (broad + this.#coarse.at(column, row)));
  }

  /** The change in brightness as the surface leans to or from the light. Grains glint more than they shade. */
  #slope(column: number, row: number, at: number): number {
    const { heightUm, grid } = this.#surface;
    const width = grid.width;
    const x = heightUm[column > 0 ? at - 1 : at] - heightUm[column < width - 1 ? at + 1 : at];
    const y = heightUm[row > 0 ? at - width : at] - heightUm[row < grid.height - 1 ? at + width : at];
    const lean = (x * this.#beam.x + y * this.#beam.y) * this.#slopeGain;
    return lean > 0 ? (1.5 * lean) / (1 + 5 * lean) : (0.8 * lean) / (1 - 5 * lean);
  }

  #stepAcrossStroke(column: number, row: number, at: number): number {
    const { heightUm, grid } = this.#surface;
    const alongRows = this.#strokeAlongRows;
    const lane = alongRows ? row : column;
    const stride = alongRows ? grid.width : 1;
    const before = Math.min(this.#furrowReachPx, lane);
    const after = Math.min(this.#furrowReachPx, (alongRows ? grid.height : grid.width) - 1 - lane);
    const height = heightUm[at];
    return Math.max(
      Math.abs(height - heightUm[at - before * stride]),
      Math.abs(height - heightUm[at + after * stride]),
    );
  }

  #stale(column: number, row: number): number {
    const { stale, staleGrain } = this.#look.powder;
    const uneven = 0.2 * (1 - stale) * this.#broad.at(column >> 2, row >> 2);
    return (stale + uneven) * (1 + staleGrain * this.#fine.at(column, row));
  }

  /** Machined steel, under trails of dust that run along the stroke. */
  #plate(column: number, row: number): number {
    const { brightness, scratches } = this.#look.plate;
    const [along, across] = this.#strokeAlongRows ? [column, row] : [row, column];
    const lines = this.#fine.at(along, (across + (along >> 3)) >> 3) + this.#broad.at(column >> 1, row >> 1);
    const steel = brightness * brighten(scratches * lines);
    const trail = this.#coarse.at(along >> 3, across) + this.#broad.at(along >> 2, across >> 1);
    return steel + (1 - steel) * Math.max(0, Math.min(1, 0.15 + scratches * trail));
  }

  #metal(shader: MeltShader, column: number, row: number, at: number): number {
    const { material, grid } = this.#surface;
    const width = grid.width;
    if (column < 2 || row < 2 || column >= width - 2 || row >= grid.height - 2) {
      return shader.brightness(column, row, 0, 0);
    }
    const kind = material[at];
    const left = +(material[at - 2] !== kind);
    const right = +(material[at + 2] !== kind);
    const up = +(material[at - 2 * width] !== kind);
    const down = +(material[at + 2 * width] !== kind);
    // Inside a thin wall, either side will do as the outside.
    const metal = shader.brightness(column, row, right - left || right, down - up || down);
    let bordering = 0;
    for (let near = at - width; near <= at + width; near += width) {
      bordering +=
        +(material[near - 1] !== kind) + +(material[near] !== kind) + +(material[near + 1] !== kind);
    }
    const { rim, rimBrightness } = this.#look.melt;
    if (rim === 0 || (bordering | left | right | up | down) === 0) return metal;
    const widthPx = rim * (1 + 0.12 * this.#coarse.at(column, row));
    // A straight edge has three such neighbours. Counting them also rounds off the grid's steps.
    const dull = widthPx - 0.9 * Math.max(-0.15, 1 - bordering / 3);
    // A wall that is all edge still has the laser's track down its middle.
    const thin = (left & right) | (up & down);
    const share = Math.max(0, Math.min(1, dull)) * (thin ? 0.45 : 1);
    return metal + share * (rimBrightness + 2 * this.#slope(column, row, at) - metal);
  }

  /** Thin crossed walls with powder between them. */
  #support(column: number, row: number, at: number): number {
    const { brightness, hatchMm, texture, glints } = this.#look.support;
    const wallsPerPx = Math.min(0.37, this.#surface.grid.mmPerPx / hatchMm);
    const u = (0.8 * column + 0.6 * row) * wallsPerPx;
    const v = (0.8 * row - 0.6 * column) * wallsPerPx;
    const onWall = u - Math.floor(u) < 0.3 || v - Math.floor(v) < 0.3;
    const rough = 0.7 * this.#fine.at(column, row) + 0.3 * this.#coarse.at(column, row);
    const contrast = texture * ((onWall ? -0.6 : 0.6) + rough);
    return brightness * brighten(contrast) + 0.5 * glint(hash(this.#key, at), glints);
  }

  #uncovered(column: number, row: number, at: number): number {
    const dust = this.#look.uncoveredDust;
    const patchy = 0.5 * (this.#coarse.at(column, row) + this.#broad.at(column >> 1, row >> 1));
    const drift = dust * (1 - dust) * (this.#fine.at(column, row) + patchy);
    const share = Math.max(0, Math.min(1, dust + drift));
    return share * this.#look.powder.stale + (1 - share) * this.#metal(this.#oldMelt, column, row, at);
  }

  /** The blade first bares the peaks, and the whole face only once it stands well clear. */
  #raised(column: number, row: number, at: number): number {
    const { brightness, sparkle } = this.#look.raised;
    const fine = this.#fine.at(column, row);
    const coarse = this.#coarse.at(column, row);
    const bare = 0.6 + this.#surface.heightUm[at] / 80 + sparkle * (fine + coarse);
    const share = Math.max(0, Math.min(1, bare));
    const metal = brightness * brighten(sparkle * (fine + 0.5 * coarse));
    return (1 - share + share * metal) * (1 + this.#slope(column, row, at));
  }

  #debris(column: number, row: number, at: number): number {
    const { brightness, sparkle, glints } = this.#look.debris;
    const contrast = sparkle * (0.8 * this.#fine.at(column, row) + 0.6 * this.#coarse.at(column, row));
    return (
      brightness * brighten(contrast + this.#slope(column, row, at)) + glint(hash(this.#key, at), glints)
    );
  }

  #castShadows(reflectance: Reflectance, standing: readonly number[]): void {
    const { heightUm, material, grid } = this.#surface;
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
        const shade = 1 - this.#look.raised.shadow * Math.min(1, lengthPx + 1 - step);
        values[at] = Math.min(values[at], shade * POWDER);
        reflectance.touch(row, column, column + 1);
      }
    }
  }

  /** A grain is smaller than a pixel, but a glint or a shadow makes it look larger than it is. */
  #paintSpecks(reflectance: Reflectance): void {
    const { specks, grid } = this.#surface;
    for (const speck of specks) {
      const [column, row] = toPx(grid, speck.at).map(Math.floor);
      if (column < 0 || row < 0 || column >= grid.width || row >= grid.height) continue;
      const at = row * grid.width + column;
      const share = Math.min(1, 2 * (speck.diameterUm / (1000 * grid.mmPerPx)) ** 2);
      const brightness = hash(this.#key + 1, at) < this.#look.brightSpecks ? 2.2 : 0.3;
      reflectance.values[at] += share * (brightness * POWDER - reflectance.values[at]) + 0.5;
      reflectance.touch(row, column, column + 1);
    }
  }
}
