import type { Look } from "@bedtwin/scene";
import type { Surface } from "../../bed/surface.ts";
import type { Pattern } from "../texture.ts";
import type { Outline } from "./outline.ts";
import type { Slopes } from "./slopes.ts";

/**
 * What the materials' shaders share for one surface under one beam. Each shades the columns from `start` up to `end`
 * of one row, in a loop of its own that is small enough for the compiler to inline all that it calls.
 */
export interface Shading {
  surface: Surface;
  look: Look;
  strokeAlongRows: boolean;
  slopes: Slopes;
  outline: Outline;
  fine: Pattern;
  coarse: Pattern;
  broad: Pattern;
  /** A key for hashing pixels. */
  key: number;
  /** The result: for each column of the row in hand, its brightness beside that of clean powder. */
  line: Float64Array;
}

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
