import type { Grid, Look } from "@bedtwin/scene";
import { Random } from "../../random.ts";
import { type Beam, radians } from "../lighting.ts";
import { hash, hashKey, Pattern } from "../texture.ts";
import type { Outline } from "./outline.ts";
import { brighten, glint, type Shading, toShare } from "./shading.ts";

/** Spacing of the ridges that neighbouring tracks form together. */
const RIDGE_MM = 0.9;

/**
 * The brightness of the metal melted in one layer. The laser fills stripes, going up one and down the next,
 * and each leaves ripples that lean one way. So neighbouring stripes shine and darken in turn, most of all
 * when they point at the lamp.
 */
export class MeltShader {
  readonly #look: Look["melt"];
  readonly #beam: Beam;
  readonly #sparkle: Pattern;
  readonly #mottle: Pattern;
  readonly #key: number;
  readonly #width: number;
  /** A unit vector across the stripes, and the sizes of a pixel in stripes and in ridges. */
  readonly #acrossX: number;
  readonly #acrossY: number;
  readonly #stripesPerPx: number;
  readonly #ridgesPerPx: number;
  readonly #shift: number;
  readonly #stripes: number;
  /** The contrast at the grid's first pixel, and its change for each pixel towards the lamp. */
  readonly #level: number;
  readonly #tilt: number;

  constructor(look: Look["melt"], grid: Grid, beam: Beam, seed: number, layer: number) {
    const random = new Random(seed, "melt", layer);
    const angle = radians(new Random(seed, "stripes").between(0, 360) + layer * look.stripeTurnDeg);
    this.#look = look;
    this.#beam = beam;
    this.#width = grid.width;
    this.#sparkle = new Pattern(look.sparkleMm / grid.mmPerPx, random);
    this.#mottle = new Pattern(2.2, random);
    this.#key = hashKey(random);
    this.#acrossX = Math.cos(angle);
    this.#acrossY = Math.sin(angle);
    this.#stripesPerPx = grid.mmPerPx / look.stripeMm;
    this.#ridgesPerPx = Math.min(0.4, grid.mmPerPx / RIDGE_MM);
    this.#shift = random.between(0, 2);
    const facing = this.#acrossX * beam.y - this.#acrossY * beam.x;
    this.#stripes = look.stripes * facing;
    this.#tilt = look.tilt / grid.width;
    const middle = (grid.width * beam.x + grid.height * beam.y) / 2;
    this.#level = look.sheen * (1 - 2 * facing * facing) - this.#tilt * middle;
  }

  /** Each step goes along the whole run. The line holds contrasts until they are turned into brightness. */
  shade(shading: Shading, row: number, start: number, end: number): void {
    const { line, outline } = shading;
    outline.find(row, start, end);
    this.#layTracks(line, row, start, end);
    this.#layContour(line, row, outline);
    this.#shine(line, row, start, end);
    if (this.#look.rim !== 0) this.#dullRim(shading, row);
  }

  /** Counted in stripes. */
  #across(column: number, row: number): number {
    return (column * this.#acrossX + row * this.#acrossY) * this.#stripesPerPx + this.#shift;
  }

  #stripeContrast(stripe: number): number {
    return this.#stripes * (2 * (stripe & 1) - 1);
  }

  #layTracks(line: Float64Array, row: number, start: number, end: number): void {
    const { tracks } = this.#look;
    const mottle = this.#mottle;
    for (let column = start; column < end; column++) {
      const position = this.#across(column, row);
      const stripe = Math.floor(position);
      const along = (row * this.#acrossX - column * this.#acrossY) * this.#ridgesPerPx;
      const ridge = along + 0.25 * mottle.at(column, row);
      const height = Math.abs(ridge - Math.floor(ridge) - 0.5) * 6 - 1.5;
      const onSeam = position - stripe < this.#stripesPerPx;
      line[column] = this.#stripeContrast(stripe) + tracks * (onSeam ? -2 : height);
    }
  }

  /** The contour is a track of its own, and brightest where it runs across the light. */
  #layContour(line: Float64Array, row: number, { count, columns, outX, outY }: Outline): void {
    const { contour } = this.#look;
    const beam = this.#beam;
    const stripesKept = Math.max(0, 1 - 2.5 * Math.abs(contour));
    for (let at = 0; at < count; at++) {
      const x = outX[at];
      const y = outY[at];
      if (x === 0 && y === 0) continue;
      const towards = x * beam.x + y * beam.y;
      const facing = (towards * towards) / (x * x + y * y);
      const stripe = Math.floor(this.#across(columns[at], row));
      line[columns[at]] = stripesKept * this.#stripeContrast(stripe) + contour * (0.5 + facing);
    }
  }

  #shine(line: Float64Array, row: number, start: number, end: number): void {
    const look = this.#look;
    const { glints } = look;
    const mottle = this.#mottle;
    const sparkle = this.#sparkle;
    const key = this.#key;
    const first = row * this.#width;
    const level = this.#level + this.#tilt * row * this.#beam.y;
    const tilt = this.#tilt * this.#beam.x;
    const matte = look.brightness * look.matte;
    const glossy = look.brightness - matte;
    for (let column = start; column < end; column++) {
      const rough = look.mottle * mottle.at(column, row) + look.sparkle * sparkle.at(column, row);
      const contrast = line[column] + level + tilt * column + rough;
      line[column] = matte + glossy * brighten(contrast) + glint(hash(key, first + column), glints);
    }
  }

  #dullRim({ line, outline, coarse, slopes }: Shading, row: number): void {
    const { count, columns, bordering, thin } = outline;
    const { rim, rimBrightness } = this.#look;
    for (let at = 0; at < count; at++) {
      const column = columns[at];
      const widthPx = rim * (1 + 0.12 * coarse.at(column, row));
      // A straight edge has three neighbours outside. Counting them also rounds off the grid's steps.
      const dull = widthPx - 0.9 * Math.max(-0.15, 1 - bordering[at] / 3);
      if (dull <= 0) continue;
      // A wall that is all edge still has the laser's track down its middle.
      const share = toShare(dull) * (1 - 0.55 * thin[at]);
      line[column] += share * (rimBrightness + 2 * slopes.at(column, row) - line[column]);
    }
  }
}
