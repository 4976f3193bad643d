import type { Grid, Look } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { type Beam, radians } from "./lighting.ts";
import { hash, hashKey, Pattern } from "./texture.ts";

/** Spacing of the ridges that neighbouring tracks form together. */
const RIDGE_MM = 0.9;

/** Close to `Math.exp` for the contrasts of a look, and several times quicker. */
export function brighten(contrast: number): number {
  const root = 1 + contrast * (0.25 + contrast * 0.03125);
  const square = root * root;
  return square * square;
}

/** What a glint adds to a pixel's brightness: mostly 0, but up to 1.6 for a `share` of the draws. */
export function glint(draw: number, share: number): number {
  return draw < share ? 0.15 + 1.45 * (draw / share) ** 2 : 0;
}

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

  /** (`outX`, `outY`) points out of the part on its outline, and is zero inside. */
  brightness(column: number, row: number, outX: number, outY: number): number {
    const look = this.#look;
    const beam = this.#beam;
    const position = (column * this.#acrossX + row * this.#acrossY) * this.#stripesPerPx + this.#shift;
    const stripe = Math.floor(position);
    const mottle = this.#mottle.at(column, row);
    let contrast = this.#level + this.#tilt * (column * beam.x + row * beam.y) + look.mottle * mottle;
    let pattern = stripe & 1 ? this.#stripes : -this.#stripes;
    if (outX !== 0 || outY !== 0) {
      // The contour is a track of its own, and brightest where it runs across the light.
      const facing = (outX * beam.x + outY * beam.y) ** 2 / (outX * outX + outY * outY);
      pattern = pattern * Math.max(0, 1 - 2.5 * Math.abs(look.contour)) + look.contour * (0.5 + facing);
    } else if (position - stripe < this.#stripesPerPx) {
      pattern -= 2 * look.tracks;
    } else {
      const ridge = (row * this.#acrossX - column * this.#acrossY) * this.#ridgesPerPx + 0.25 * mottle;
      pattern += look.tracks * (Math.abs(ridge - Math.floor(ridge) - 0.5) * 6 - 1.5);
    }
    contrast += pattern + look.sparkle * this.#sparkle.at(column, row);
    const shine = look.matte + (1 - look.matte) * brighten(contrast);
    return look.brightness * shine + glint(hash(this.#key, row * this.#width + column), look.glints);
  }
}
