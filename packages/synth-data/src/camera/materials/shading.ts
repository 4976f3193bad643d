import type { Look } from "@bedtwin/scene";
import type { Surface } from "../../bed/surface.ts";
import type { Pattern } from "../texture.ts";

/**
 * The row in hand, by column: its brightness beside that of clean powder, and the part that its slope plays.
 *
 * Each material's shader fills the columns from `start` up to `end` in a small loop of its own. The compiler checks
 * every field and array anew in each turn of a loop, unless it is a constant of that module or a local known to be a
 * number. So the shaders give these arrays names of their own, and read their settings beforehand, with a `+`.
 */
export const ROW = { line: new Float64Array(0x4000), slopes: new Float64Array(0x4000) };

/** What the shaders share for one surface under one beam. */
export interface Shading {
  surface: Surface;
  look: Look;
  strokeAlongRows: boolean;
  /** From the differences in height between a pixel's neighbours to how far it leans to the light. */
  leanX: number;
  leanY: number;
  /** The surface's materials, to be read four at a time. */
  materials: DataView;
  fine: Pattern;
  coarse: Pattern;
  broad: Pattern;
  /** A key for hashing pixels. */
  key: number;
}

export type RunShader = (shading: Shading, row: number, start: number, end: number) => void;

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

/** Keeps a share between 0 and 1, without a branch that a rough texture would keep mispredicting. */
export function toShare(value: number): number {
  return 0.5 * (1 + Math.abs(value) - Math.abs(value - 1));
}

/** Also without a branch. Halving first stops the compiler from betting on whole numbers, and starting again. */
export function larger(a: number, b: number): number {
  return 0.5 * a + 0.5 * b + Math.abs(0.5 * a - 0.5 * b);
}

export function smaller(a: number, b: number): number {
  return 0.5 * a + 0.5 * b - Math.abs(0.5 * a - 0.5 * b);
}
