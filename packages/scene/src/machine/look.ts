import { z } from "zod";
import { boundedNumber } from "./bounded-number.ts";
import { lipLookSchema, pitLookSchema } from "./relief-look.ts";
import { sensorSchema } from "./sensor.ts";

const count = (most: number, usual: number, meaning: string): z.ZodDefault<z.ZodInt> =>
  z.int().min(0).max(most).default(usual).describe(meaning);

const lampSchema = z.strictObject({
  azimuthDeg: boundedNumber(-360, 360, -30, "Where the lamp stands, anticlockwise from the bed's right"),
  elevationDeg: boundedNumber(5, 90, 30, "Its height over the horizon; a low lamp shows slopes best"),
  falloff: boundedNumber(
    0,
    2,
    0.04,
    "Change in the light's logarithm across the bed, rising towards the lamp",
  ),
});
export type Lamp = z.output<typeof lampSchema>;

const patchSchema = z.strictObject({
  shape: z.enum(["box", "ellipse"]).default("box"),
  at: z.tuple([z.number(), z.number()]).describe("Its centre on the bed, in millimetres"),
  sizeMm: z.tuple([z.number().positive(), z.number().positive()]).describe("Its width and depth"),
  gain: z.number().min(0).max(4).describe("What it multiplies the light by"),
  edgeMm: boundedNumber(0, 500, 4, "Width of its soft edge"),
});
export type LightPatch = z.output<typeof patchSchema>;

const mapSchema = z
  .array(z.array(z.number().min(0).max(30)).min(1).max(512))
  .min(1)
  .max(512)
  .refine(
    (rows) => rows.every(({ length }) => length === rows[0].length),
    "every row must be as long as the first",
  )
  .describe(
    "What the light is multiplied by in each of equal cells of the raw frame, row by row from the top",
  );

const tonesSchema = z.array(z.number().min(0.02).max(40)).max(16);

/**
 * How a machine's bed looks to its camera. A `brightness` is a multiple of clean powder's. Contrasts are
 * changes in the logarithm of brightness, so 0.1 is about 10%. The defaults resemble an EOS M 290.
 */
export const lookSchema = z.strictObject({
  light: z
    .strictObject({
      lamps: z.array(lampSchema).min(1).max(8).prefault([{}]),
      framePerLamp: z.boolean().default(false).describe("Take a frame under each lamp, not one under all"),
      vignette: boundedNumber(0, 0.95, 0.2, "Share of the light lost in the frame's corners"),
      patches: z.array(patchSchema).max(64).default([]).describe("Reflections and shadows that never move"),
      map: mapSchema.optional(),
      laserGlow: boundedNumber(0, 1, 0, "Share of frames after exposure that catch the laser still at work"),
    })
    .prefault({}),
  powder: z
    .strictObject({
      grey: boundedNumber(10, 250, 130, "Grey level in the middle of the frame"),
      grain: boundedNumber(0, 0.2, 0.021, "Contrast of the grain, which every recoat renews"),
      grainMm: boundedNumber(0, 5, 0.21, "Radius over which the grain is smooth"),
      relief: boundedNumber(0, 5, 1, "How strongly slopes catch the light"),
      furrow: boundedNumber(0, 0.6, 0.1, "Darkening of a deep streak"),
      stale: boundedNumber(0.3, 1.5, 0.9, "Brightness of powder that the stroke did not reach"),
      staleGrain: boundedNumber(0, 0.2, 0.015, "Contrast of the grain that gas and spatter have added to it"),
      soot: boundedNumber(0, 0.9, 0.3, "Darkening under the thickest soot"),
      flecks: boundedNumber(0, 1, 0.2, "Share of soot that lies in coarse flecks, not as an even film"),
    })
    .prefault({}),
  sootShadows: z
    .strictObject({
      afterExposure: boundedNumber(0, 0.6, 0, "Darkening of the powder beside a sound part, downwind of it"),
      afterRecoat: boundedNumber(0, 0.6, 0, "What is left of that under the next layer"),
      lengthMm: boundedNumber(0, 100, 8, "How far the gas carries the soot"),
      dragMm: boundedNumber(0, 100, 4, "How far the recoater drags it"),
      blurMm: boundedNumber(0, 30, 1.5, "How far it spreads to every side"),
    })
    .prefault({}),
  ghosts: z
    .strictObject({
      contrast: boundedNumber(-0.3, 0.3, 0, "Contrast of the new powder over the last layer's metal"),
      outline: boundedNumber(-0.3, 0.3, 0, "Contrast of its outline"),
      glints: boundedNumber(0, 0.2, 0, "Share of its pixels where a peak glints through"),
    })
    .prefault({}),
  melt: z
    .strictObject({
      brightness: boundedNumber(0.1, 4, 1.66, "Typical brightness of freshly melted metal"),
      matte: boundedNumber(0, 1, 0.45, "Share of that which no angle or texture changes"),
      stripeMm: boundedNumber(0.5, 100, 7, "Width of the scan stripes"),
      stripeTurnDeg: boundedNumber(0, 180, 67, "How far the stripes turn in each layer"),
      stripes: boundedNumber(0, 1, 0.48, "Contrast of a stripe with the mean, when it faces the lamp"),
      stripeRamp: boundedNumber(-2, 2, 0, "Contrast between the two edges of each stripe"),
      shoulder: boundedNumber(
        -2,
        4,
        0,
        "How soon bright metal levels off below white; below 0 it saturates sooner",
      ),
      sheen: boundedNumber(0, 1, 0.3, "Contrast between layers, as their tracks turn to the lamp"),
      tilt: boundedNumber(-2, 2, 0.9, "Contrast across the bed, rising towards the lamp"),
      sparkle: boundedNumber(0, 1, 0.3, "Contrast of the fine texture"),
      sparkleMm: boundedNumber(0, 5, 0.2, "Radius over which that texture is smooth"),
      mottle: boundedNumber(0, 1, 0.11, "Contrast of blotches a few pixels wide"),
      tracks: boundedNumber(
        0,
        1,
        0.1,
        "Contrast of the ridges along the laser's tracks, and of the stripes' seams",
      ),
      glints: boundedNumber(0, 0.5, 0.005, "Share of pixels that mirror the lamp"),
      contour: boundedNumber(-1, 1.5, 0.25, "Contrast of a part's outline with its inside"),
      rim: boundedNumber(
        0,
        1.5,
        0.8,
        "Width in pixels of a part's edge that is dull with half-melted powder",
      ),
      rimBrightness: boundedNumber(0.1, 2, 0.9, "Brightness of that edge"),
      tones: tonesSchema.default([]).describe("Each part's brightness is multiplied by one of these"),
      skinTones: tonesSchema.default([]).describe("The same for a band along each part's outline"),
      skinMm: boundedNumber(0, 10, 1, "Width of that band"),
    })
    .prefault({}),
  support: z
    .strictObject({
      brightness: boundedNumber(0.1, 4, 0.94, "Typical brightness of a melted support"),
      pattern: z.enum(["grid", "lines", "dots", "zigzag"]).default("grid").describe("How its walls lie"),
      hatchMm: boundedNumber(0.2, 20, 1, "Spacing of its walls"),
      turnDeg: boundedNumber(-180, 180, 36.87, "How far they are turned from the bed's axes"),
      walls: boundedNumber(-2, 2, 0, "Contrast of the walls with the powder between them"),
      texture: boundedNumber(0, 1, 0.08, "Contrast of its roughness"),
      glints: boundedNumber(0, 0.5, 0.03, "Share of pixels that mirror the lamp"),
    })
    .prefault({}),
  raised: z
    .strictObject({
      brightness: boundedNumber(
        0.1,
        4,
        0.8,
        "Typical brightness of the face of lifted metal, behind its lip",
      ),
      sparkle: boundedNumber(0, 1, 0.3, "Contrast of its texture"),
      shadow: boundedNumber(0, 0.9, 0.3, "Darkening in the shadow of raised metal or debris"),
    })
    .prefault({}),
  pit: pitLookSchema.prefault({}),
  lip: lipLookSchema.prefault({}),
  uncoveredDust: boundedNumber(0, 1, 0.7, "Share of dust on metal that the stroke did not reach"),
  plate: z
    .strictObject({
      brightness: boundedNumber(0.05, 4, 0.45, "Typical brightness of the bare build plate"),
      scratches: boundedNumber(0, 1, 0.3, "Contrast of its scratches, and of the dust that is drawn over it"),
    })
    .prefault({}),
  debris: z
    .strictObject({
      brightness: boundedNumber(0.05, 4, 0.38, "Typical brightness of a lump or torn piece"),
      sparkle: boundedNumber(0, 1, 0.3, "Contrast of its texture"),
      glints: boundedNumber(0, 0.5, 0.03, "Share of pixels that mirror the lamp"),
    })
    .prefault({}),
  brightSpecks: boundedNumber(0, 1, 0.5, "Share of spatter grains that glint; the rest are dark"),
  chamber: z
    .strictObject({
      apronMm: boundedNumber(0, 500, 8, "How far the powder reaches beyond the bed"),
      round: z.boolean().default(false).describe("The powder is a circle round the bed's corners"),
      cornerMm: boundedNumber(0, 1000, 0, "Radius of the bed's corners; half its width makes a round bed"),
      outline: z
        .array(z.tuple([z.number(), z.number()]))
        .min(3)
        .max(64)
        .optional()
        .describe("A convex polygon on the bed, in millimetres, outside which hardware hides the powder"),
      brightness: boundedNumber(0, 4, 0.45, "Typical brightness of the floor and walls beyond the powder"),
      ledges: count(6, 2, "The most ridges of spilt powder along each side"),
      crumbsMm: boundedNumber(0, 20, 0, "Width of the crumbled powder along its edge"),
      boltHoles: boundedNumber(0, 0.5, 0, "Contrast of the dents over the plate's four bolts"),
      openHoles: z.boolean().default(false).describe("The holes of those bolts are not covered by powder"),
      hardware: count(100, 0, "Bolts, nozzles, blocks and slots round the powder's edge"),
      dirt: count(200, 0, "Specks of dirt on the window"),
      glare: count(20, 0, "Reflections of the lamps in the window"),
      pattern: count(2 ** 31, 1, "Picks one arrangement of walls, dirt and glare"),
    })
    .prefault({}),
  sensor: sensorSchema.prefault({}),
});
export type Look = z.output<typeof lookSchema>;
