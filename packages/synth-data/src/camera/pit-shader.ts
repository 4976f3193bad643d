import type { Look } from "@bedtwin/scene";
import { PIT_UM } from "../bed/pit.ts";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { CLOD_TILE_PX, clodTile } from "./clods.ts";
import type { Beam } from "./lighting.ts";
import { larger, smaller, toShare } from "./materials/shading.ts";
import type { Reflectance } from "./reflectance.ts";
import { Pattern, texel } from "./texture.ts";

/** A floor takes on its look between `PIT_UM` and this depth. */
const FULL_DEPTH_UM = 600;

/** Smooth noise crosses zero about once in this many of its radii. */
const CROSSING_RADII = 4.4;

/** Each row of a pit's pixels: its number, its first column and the column after its last. */
export type PitRuns = [row: number, start: number, end: number][];

/** Shades pits and scars by their shape: by how each pixel leans to the lamp, what hides the lamp from it, and its creases. */
export class PitShader {
  readonly #surface: Surface;
  readonly #look: Look["pit"];
  readonly #beam: Beam;
  readonly #slabs: Pattern;
  /** Large clods, and the small ones that lie on them. */
  readonly #clods: Float32Array[];
  /** A pit's brightness beside that of the stale powder as which it has been shaded. */
  readonly #gain: number;
  readonly #flecks: Pattern;
  /** Heights with their cracks and clods, in pixels. */
  readonly #heights: Float32Array;
  /** How high the shadow reaches over each pixel, or else the pixel's own height. */
  readonly #shadows: Float32Array;

  constructor({ pit: look, powder }: Look, beam: Beam, seed: number, surface: Surface) {
    // No powder arrives in a pit, so its texture is the same in every layer.
    const random = new Random(seed, "pit");
    const { mmPerPx } = surface.grid;
    this.#surface = surface;
    this.#look = look;
    this.#beam = beam;
    this.#slabs = new Pattern(look.crackMm / mmPerPx / CROSSING_RADII, random);
    this.#clods = [1, 0.3].map((share) => clodTile((share * look.crumbMm) / mmPerPx));
    this.#gain = look.brightness / powder.stale;
    this.#flecks = new Pattern(0.7, random);
    this.#heights = new Float32Array(surface.heightUm.length);
    this.#shadows = new Float32Array(surface.heightUm.length);
  }

  /** Changes pixels that are shaded already as though they were level. `runs` are in the order of the grid. */
  paint(reflectance: Reflectance, runs: PitRuns): void {
    for (const [row, start, end] of runs) this.#roughen(row, start, end);
    const { x, y } = this.#beam;
    const fromTheLamp = runs.toSorted((a, b) => (b[0] - a[0]) * (y > 0 ? 1 : -1) || (b[1] - a[1]) * x);
    for (const [row, start, end] of fromTheLamp) {
      this.#castShadows(row, start, end);
      this.#shade(reflectance.values, row, start, end);
    }
  }

  /** The size of smooth noise is a field of rounded lumps with sharp creases between them. */
  #roughen(row: number, start: number, end: number): void {
    const { heightUm, material, grid } = this.#surface;
    const { cracks, crackMm, crumbs } = this.#look;
    const heights = this.#heights;
    const perUm = 1 / (1000 * grid.mmPerPx);
    const slabPx = (cracks * smaller(36, crackMm / grid.mmPerPx)) / 3;
    const [large, small] = this.#clods;
    const wrap = CLOD_TILE_PX - 1;
    const tileRow = (row & wrap) * CLOD_TILE_PX;
    const [slabs, grit] = [this.#slabs.row(row), this.#flecks.row(row)];
    const first = row * grid.width;
    const [up, down] = [row > 1 ? 2 * grid.width : 0, row < grid.height - 2 ? 2 * grid.width : 0];
    for (let column = start | 0; column < end; column++) {
      const at = first + column;
      const height = heightUm[at] * perUm;
      const across = heightUm[at + (column < grid.width - 2 ? 2 : 0)] - heightUm[at - (column > 1 ? 2 : 0)];
      const along = heightUm[at + down] - heightUm[at - up];
      const onWall = smaller(1, 0.03 + 0.65 * perUm * Math.sqrt(across * across + along * along));
      const inTile = tileRow + (column & wrap);
      const clods = crumbs * (large[inTile] + 0.7 * small[inTile] + 0.25 * texel(grit, column));
      const slab = slabPx * (Math.abs(texel(slabs, column)) - 0.8) * smaller(1, -height / (2 + slabPx));
      const rough = (slab + clods * smaller(1, -height)) * onWall;
      heights[at] = material[at] === Material.stale ? smaller(0, height + rough) : height;
    }
  }

  /** A pixel inherits the shadow of its two neighbours on the lamp's side, lowered by the rays' slope. */
  #castShadows(row: number, start: number, end: number): void {
    const { width, height } = this.#surface.grid;
    const { x, y, reach } = this.#beam;
    const [heights, shadows] = [this.#heights, this.#shadows];
    const sum = Math.abs(x) + Math.abs(y);
    const [share, fall] = [Math.abs(x) / sum, 1 / (sum * reach + 1e-6)];
    const toLamp = x > 0 ? 1 : -1;
    const lampRow = row + (y > 0 ? 1 : -1);
    const first = row * width;
    for (let left = end - start, column = x > 0 ? end - 1 : start; left > 0; left--, column -= toLamp) {
      const at = first + column;
      const beside = column + toLamp < 0 || column + toLamp >= width ? heights[at] : shadows[at + toLamp];
      const behind = lampRow < 0 || lampRow >= height ? heights[at] : shadows[lampRow * width + column];
      shadows[at] = larger(heights[at], share * beside + (1 - share) * behind - fall);
    }
  }

  #shade(values: Uint8Array, row: number, start: number, end: number): void {
    const { heightUm, material, grid } = this.#surface;
    const gain = +this.#gain;
    const { directLight, wallShade, depthShade, creases, floorFlecks } = this.#look;
    const [heights, shadows] = [this.#heights, this.#shadows];
    const [lampX, lampY] = [this.#beam.x * this.#beam.reach, this.#beam.y * this.#beam.reach];
    const flecks = this.#flecks.row(row);
    const first = row * grid.width;
    const [up, down] = [row > 0 ? grid.width : 0, row < grid.height - 1 ? grid.width : 0];
    for (let column = start | 0; column < end; column++) {
      const at = first + column;
      const here = heights[at];
      const left = heights[column > 0 ? at - 1 : at];
      const right = heights[column < grid.width - 1 ? at + 1 : at];
      const slopeX = 0.5 * (right - left);
      const slopeY = 0.5 * (heights[at + down] - heights[at - up]);
      const steepness = slopeX * slopeX + slopeY * slopeY;
      const facing = larger(0, 1 - slopeX * lampX - slopeY * lampY) / Math.sqrt(1 + steepness);
      // Loose powder shades itself, so a wall that faces the lamp gains less than a smooth one would.
      const lit = smaller(facing, 0.5 + 0.5 * facing) * toShare(1 - 1.5 * (shadows[at] - here));
      const onWall = smaller(1, 3 * steepness);
      const hollow = larger(0, left + right + heights[at - up] + heights[at + down] - 4 * here - 0.04);
      const depthUm = larger(0, -heightUm[at]);
      const brightness =
        (material[at] === Material.stale ? gain : 1) *
        (1 - directLight + directLight * lit) *
        (1 - wallShade * onWall) *
        (1 - (depthShade * (1 - 0.8 * onWall) * depthUm) / (depthUm + 1500)) *
        (1 - (creases * hollow) / (hollow + 0.3)) *
        (1 + floorFlecks * (1 - onWall) * smaller(0.7, texel(flecks, column)));
      const share = smaller(1, larger(0, depthUm - PIT_UM) / (FULL_DEPTH_UM - PIT_UM) + 4 * onWall);
      values[at] = smaller(255, larger(0, values[at] * (1 + share * (brightness - 1)) + 0.5));
    }
  }
}
