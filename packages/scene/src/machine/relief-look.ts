import { z } from "zod";
import { boundedNumber } from "./bounded-number.ts";

/** How the walls and floor of a pit look: the powder's cohesion shapes them, and the lamps pick the shapes out. */
export const pitLookSchema = z.strictObject({
  brightness: boundedNumber(0.3, 1.5, 0.97, "Brightness of the powder in a pit, where it lies level"),
  directLight: boundedNumber(
    0,
    1,
    0.3,
    "Share of the light that comes straight from the lamps, and casts shadows",
  ),
  wallShade: boundedNumber(0, 0.9, 0.06, "Darkening of a wall, whichever way it faces"),
  depthShade: boundedNumber(0, 0.95, 0.05, "Darkening of a deep floor"),
  creases: boundedNumber(0, 0.9, 0.25, "Darkening where coarse grains and soot gather in a crease"),
  cracks: boundedNumber(0, 2, 0.08, "Slope of the slabs into which a wall breaks"),
  crackMm: boundedNumber(0.1, 50, 10, "Width of those slabs"),
  crumbs: boundedNumber(0, 3, 0.05, "Slope of the clods that lie on a wall"),
  crumbMm: boundedNumber(0.1, 50, 2, "Width of those clods"),
  floorFlecks: boundedNumber(0, 0.5, 0.05, "Contrast of the spatter that collects on the floor"),
});

/** How an edge looks that has lifted through the powder. */
export const lipLookSchema = z.strictObject({
  widthMm: boundedNumber(0, 10, 0.9, "Width of the bare lip along a lifted edge"),
  brightness: boundedNumber(0.05, 4, 0.5, "Typical brightness of that lip"),
  glints: boundedNumber(0.0001, 0.9, 0.12, "Share of it that mirrors the lamp"),
  faceDust: boundedNumber(0, 1, 0.6, "Share of the face behind the lip that powder still hides"),
});
