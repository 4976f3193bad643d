import { z } from "zod";
import { between } from "./between.ts";

/** How the walls and floor of a pit look: the powder's cohesion shapes them, and the lamps pick the shapes out. */
export const pitLookSchema = z.strictObject({
  brightness: between(0.3, 1.5, 0.97, "Brightness of the powder in a pit, where it lies level"),
  directLight: between(0, 1, 0.3, "Share of the light that comes straight from the lamps, and casts shadows"),
  wallShade: between(0, 0.9, 0.06, "Darkening of a wall, whichever way it faces"),
  depthShade: between(0, 0.95, 0.05, "Darkening of a deep floor"),
  creases: between(0, 0.9, 0.25, "Darkening where coarse grains and soot gather in a crease"),
  cracks: between(0, 2, 0.08, "Slope of the slabs into which a wall breaks"),
  crackMm: between(0.1, 50, 10, "Width of those slabs"),
  crumbs: between(0, 3, 0.05, "Slope of the clods that lie on a wall"),
  crumbMm: between(0.1, 50, 2, "Width of those clods"),
  floorFlecks: between(0, 0.5, 0.05, "Contrast of the spatter that collects on the floor"),
});

/** How an edge looks that has lifted through the powder. */
export const lipLookSchema = z.strictObject({
  widthMm: between(0, 10, 0.9, "Width of the bare lip along a lifted edge"),
  brightness: between(0.05, 4, 0.5, "Typical brightness of that lip"),
  glints: between(0.0001, 0.9, 0.12, "Share of it that mirrors the lamp"),
  faceDust: between(0, 1, 0.6, "Share of the face behind the lip that powder still hides"),
});
