import { type Grid, type Look, radians } from "@bedtwin/scene";
import { Random } from "../../random.ts";
import type { Beam } from "../lighting.ts";
import { hash, hashKey, Pattern, texel } from "../texture.ts";
import { type Edge, outlineOf } from "./outline.ts";
import { brighten, glint, ROW, type Shading, toShare } from "./shading.ts";
import { findSlopes } from "./slopes.ts";

/** Spacing of the ridges that neighbouring tracks form together. */
const RIDGE_MM = 0.9;

const { line, slopes } = ROW;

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
    const outline = outlineOf(shading, row, start, end);
    this.#layTracks(row, start, end);
    this.#layContour(row, outline);
    this.#shine(row, start, end);
    if (this.#look.rim !== 0) this.#dullRim(shading, row, outline);
  }

  /** How far a pixel lies across the stripes, counted in stripes. */
  #across(column: number, row: number): number {
    return (column * this.#acrossX + row * this.#acrossY) * this.#stripesPerPx + this.#shift;
  }

  #layTracks(row: number, start: number, end: number): void {
    const tracks = +this.#look.tracks;
    const stripes = +this.#stripes;
    const ramp = +this.#look.stripeRamp;
    const seamWidth = +this.#stripesPerPx;
    const mottle = this.#mottle.row(row);
    const acrossStep = this.#acrossX * this.#stripesPerPx;
    const alongStep = -this.#acrossY * this.#ridgesPerPx;
    let across = +this.#across(start, row);
    let along = row * this.#acrossX * this.#ridgesPerPx + start * alongStep;
    for (let column = start | 0; column < end; column++, across += acrossStep, along += alongStep) {
      const stripe = Math.floor(across);
      const ridge = along + 0.25 * texel(mottle, column);
      const height = across - stripe < seamWidth ? -2 : Math.abs(ridge - Math.floor(ridge) - 0.5) * 6 - 1.5;
      line[column] = stripes * signOf(stripe) + ramp * (across - stripe - 0.5) + tracks * height;
    }
  }

  /** The contour is a track of its own, and brightest where it runs across the light. */
  #layContour(row: number, outline: readonly Edge[]): void {
    const contour = +this.#look.contour;
    const stripes = this.#stripes * Math.max(0, 1 - 2.5 * Math.abs(contour));
    const beamX = +this.#beam.x;
    const beamY = +this.#beam.y;
    for (const { column, outX, outY } of outline) {
      if (outX === 0 && outY === 0) continue;
      const towards = outX * beamX + outY * beamY;
      const facing = (towards * towards) / (outX * outX + outY * outY);
      line[column] = stripes * signOf(Math.floor(this.#across(column, row))) + contour * (0.5 + facing);
    }
  }

  #shine(row: number, start: number, end: number): void {
    const look = this.#look;
    const mottle = this.#mottle.row(row);
    const sparkle = this.#sparkle.row(row);
    const mottleGain = +look.mottle;
    const sparkleGain = +look.sparkle;
    const glints = +look.glints;
    const key = this.#key | 0;
    const first = row * this.#width;
    const level = this.#level + this.#tilt * row * this.#beam.y;
    const tilt = this.#tilt * this.#beam.x;
    const matte = look.brightness * look.matte;
    const glossy = look.brightness - matte;
    for (let column = start | 0; column < end; column++) {
      const rough = mottleGain * texel(mottle, column) + sparkleGain * texel(sparkle, column);
      const contrast = line[column] + level + tilt * column + rough;
      line[column] = matte + glossy * brighten(contrast) + glint(hash(key, first + column), glints);
    }
  }

  #dullRim(shading: Shading, row: number, outline: readonly Edge[]): void {
    const rim = +this.#look.rim;
    const brightness = +this.#look.rimBrightness;
    const coarse = shading.coarse.row(row);
    for (const { column, bordering, thin } of outline) {
      const widthPx = rim * (1 + 0.12 * texel(coarse, column));
      // A straight edge has three neighbours outside. Counting them also rounds off the grid's steps.
      const dull = widthPx - (bordering > 3 ? -0.135 : 0.9 - 0.3 * bordering);
      if (dull <= 0) continue;
      findSlopes(shading, row, column, column + 1);
      // A wall that is all edge still has the laser's track down its middle.
      const share = toShare(dull) * (thin ? 0.45 : 1);
      line[column] += share * (brightness + 2 * slopes[column] - line[column]);
    }
  }
}

/** Stripes shine and darken in turn. */
function signOf(stripe: number): number {
  return 2 * (stripe & 1) - 1;
}
