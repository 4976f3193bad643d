import {
  clamp,
  gridOf,
  type Look,
  lookSchema,
  type Machine,
  radians,
  rawMmPerPx,
  sensorNoise,
} from "@bedtwin/scene";
import type { z } from "zod";
import type { FrameCells, CellField } from "./measure/cells.ts";
import type { Grain } from "./measure/grain.ts";
import type { BedLayout } from "./measure/layout.ts";
import type { MeasuredLook } from "./measure/look.ts";
import type { MetalLook } from "./measure/metal.ts";
import { outlineOfPowder } from "./measure/outline.ts";

/** The greatest gain that a light map may hold. */
const MOST_GAIN = 30;

/** The twin's light is corrected only this broadly, or its own grain would enter the map. */
const CORRECTION_CELLS = 6;

/** Frames that differ by more than this does are not layers of one healthy build. */
const MOST_SHEEN = 0.4;

/** How far the camera's response bends for each factor of e by which the saturated share is off, at first. */
const SHOULDER_STEP = 0.3;

/** Powder that is darkened less than this beside the parts has no soot to speak of. */
const LEAST_SOOT = 0.04;

/** Frames do not say which way the gas blows, so soot is spread to every side. */
const SOOT_BLUR_MM = 4;

const STRONG_SPARKLE = 0.55;

type Group = "powder" | "melt" | "sensor" | "sootShadows";

/** A start near enough for {@link correctLook} to finish. `sheen` says whether enough layers were seen to measure it. */
export function firstGuess(machine: Machine, real: MeasuredLook, layout: BedLayout, sheen: boolean): Machine {
  const { cells } = layout;
  const { look } = machine;
  const { light, grain, metal } = real;
  const powder = set(look, "powder", {
    grey: light.grey,
    grain: grain.smooth,
    grainMm: grain.radiusPx * rawMmPerPx(machine),
  });
  const { mmPerPx } = gridOf(machine);
  const outline = outlineOfPowder(layout, machine);
  const sparkleMm = 0.7 * mmPerPx;
  // Particles are smaller than pixels, so most of the grain's size is the lens's blur.
  const blurMm = Math.min(0.8 * powder.grainMm, 0.6 * mmPerPx);
  return {
    ...machine,
    look: {
      ...look,
      light: {
        ...look.light,
        lamps: look.light.lamps.map((lamp) => ({ ...lamp, falloff: 0 })),
        vignette: 0,
        map: toMap(
          light.field.map((grey) => grey / powder.grey),
          cells,
        ),
      },
      // The map holds the real walls.
      chamber: { ...look.chamber, apronMm: 500, ...(outline && { outline }) },
      powder,
      sensor: set(look, "sensor", {
        blurMm,
        noise: 0,
        shotNoise: grain.white / noiseOfUnitShot(look, powder.grey),
      }),
      melt: metal
        ? set(look, "melt", {
            brightness: metal.core,
            sparkleMm,
            tilt: 0,
            sheen: sheen ? look.melt.sheen : 0,
            ...(isDark(metal) && { rim: 0, contour: 0 }),
          })
        : look.melt,
    },
  };
}

/**
 * Corrects each field of the look by the error in the measure that it controls. It uses only the direction in which a
 * field acts, and no formula, so it still works when the renderer changes.
 */
export function correctLook(
  machine: Machine,
  real: MeasuredLook,
  twin: MeasuredLook,
  { cells, powder }: BedLayout,
  round: number,
): Machine {
  const { look } = machine;
  const [wanted, got] = [real, twin].map(({ light }) =>
    cells.blur(
      light.field.map((grey, cell) => grey * powder[cell]),
      CORRECTION_CELLS,
    ),
  );
  const gains = Float32Array.from(
    look.light.map!.flat(),
    (gain, cell) => gain * ratio(wanted[cell], got[cell]),
  );
  return {
    ...machine,
    look: {
      ...look,
      light: { ...look.light, map: toMap(gains, cells) },
      ...correctGrain(look, real.grain, twin.grain),
      sootShadows:
        real.soot < LEAST_SOOT
          ? look.sootShadows
          : set(look, "sootShadows", {
              afterExposure: look.sootShadows.afterExposure + 1.5 * (real.soot - twin.soot),
              blurMm: SOOT_BLUR_MM,
            }),
      melt: real.metal && twin.metal ? correctMelt(look, real.metal, twin.metal, round) : look.melt,
    },
  };
}

function correctGrain(look: Look, real: Grain, twin: Grain): Pick<Look, "powder" | "sensor"> {
  const { grey, grain, grainMm } = look.powder;
  const unit = noiseOfUnitShot(look, grey);
  const white = Math.sqrt(
    Math.max(0, (look.sensor.shotNoise * unit) ** 2 + real.white ** 2 - twin.white ** 2),
  );
  // Noise that cannot be taken away, such as that of rounding, comes out of the grain.
  const spare = twin.white ** 2 + white ** 2 - (look.sensor.shotNoise * unit) ** 2 - real.white ** 2;
  const smooth = Math.sqrt(Math.max(0, real.smooth ** 2 - spare));
  return {
    powder: set(look, "powder", {
      grain: grain * ratio(smooth, twin.smooth),
      grainMm: grainMm * ratio(real.radiusPx, twin.radiusPx),
    }),
    sensor: set(look, "sensor", { shotNoise: white / unit }),
  };
}

function correctMelt(look: Look, real: MetalLook, twin: MetalLook, round: number): Look["melt"] {
  const { melt } = look;
  const rough = ratio(real.texture, twin.texture);
  const azimuth = radians(look.light.lamps[0].azimuthDeg);
  const towardsLamp = ({ slope: [x, y] }: MetalLook): number => x * Math.cos(azimuth) + y * Math.sin(azimuth);
  // How much of the way from the core to the powder a rim goes, which says little where the two are alike.
  const dullness = ({ core, rim }: MetalLook): number =>
    ((core - rim) * (core - 1)) / ((core - 1) ** 2 + 0.01);
  // A saturated pixel does not answer to a change, so the rest must do more.
  const push = 1 + twin.saturated;
  return set(look, "melt", {
    brightness: melt.brightness * ratio(real.core, twin.core) ** push,
    shoulder:
      melt.shoulder +
      (SHOULDER_STEP / Math.max(1, round)) * Math.log(ratio(twin.saturated + 0.004, real.saturated + 0.004)),
    ...(isDark(real)
      ? { contour: melt.contour + real.rim / real.core - twin.rim / twin.core }
      : { rim: melt.rim + dullness(real) - dullness(twin) }),
    // Metal that is nearly white shows texture only where it is dull, so it needs darker dull places.
    matte: melt.sparkle > STRONG_SPARKLE ? melt.matte / Math.max(1, rough) ** 2 : melt.matte,
    sparkle: melt.sparkle * rough,
    mottle: melt.mottle * rough,
    tracks: melt.tracks * rough,
    glints: melt.glints * Math.min(1, rough) ** 2,
    sparkleMm: melt.sparkleMm * ratio(twin.fineness, real.fineness) ** 0.6,
    stripes: melt.stripes * ratio(real.stripes + 0.01, twin.stripes + 0.01),
    sheen: Math.min(MOST_SHEEN, melt.sheen * ratio(real.sheen, twin.sheen)),
    tilt: melt.tilt + 2 * (towardsLamp(real) - towardsLamp(twin)),
  });
}

/** The edge of metal that is darker than powder shows by its contour, and that of brighter metal by its dull rim. */
function isDark({ core }: MetalLook): boolean {
  return core < 1;
}

/** The share of a grey level that a shot noise of 1 adds to it. */
function noiseOfUnitShot({ sensor }: Look, grey: number): number {
  return sensorNoise({ ...sensor, noise: 0, shotNoise: 1 }, grey) / grey;
}

/** Limited, so that one wild measure cannot throw a field far. */
function ratio(wanted: number, got: number): number {
  return wanted === got ? 1 : clamp(wanted / got, 1 / 3, 3);
}

/** Keeps each value within its field's bounds, and to the digits that the profile is written with. */
function set<G extends Group>(look: Look, group: G, values: { [F in keyof Look[G]]?: number }): Look[G] {
  const fields = lookSchema.shape[group].unwrap().shape as unknown as Record<
    string,
    z.ZodDefault<z.ZodNumber>
  >;
  const bounded = Object.entries(values as Record<string, number>).map(([name, value]) => {
    const { minValue, maxValue } = fields[name].unwrap();
    return [name, clamp(Number(Number(value.toFixed(5)).toPrecision(3)), minValue!, maxValue!)];
  });
  return { ...look[group], ...Object.fromEntries(bounded) };
}

function toMap(gains: CellField, { columns, rows }: FrameCells): number[][] {
  return Array.from({ length: rows }, (_, row) =>
    Array.from(gains.subarray(row * columns, (row + 1) * columns), (gain) =>
      Number(clamp(gain, 0, MOST_GAIN).toFixed(3)),
    ),
  );
}
