import type { Look, LightPatch } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/** A lifelike look, from a range wider than that of the machines measured so far. */
export function randomLook(random: Random, sideMm: number, mmPerPx: number): Look {
  const melt = randomMelt(random, mmPerPx);
  const brightMetal = melt.brightness > 1.3;
  // Operators set the exposure so that bright metal is not all white.
  const grey = random.chance(0.5) ? random.between(105, 145) : random.between(45, brightMetal ? 165 : 205);
  const noisy = random.chance(0.08);
  const staleLooksFresh = random.chance(0.16);
  return {
    light: {
      lamps: [
        {
          azimuthDeg: random.chance(0.7)
            ? random.pick([0, 180]) + random.between(-45, 45)
            : random.between(0, 360),
          elevationDeg: random.between(18, 45),
          falloff: random.logBetween(0.02, 0.6),
        },
      ],
      framePerLamp: false,
      laserGlow: 0.06,
      vignette: random.logBetween(0.01, 0.35),
      patches: [
        ...Array.from({ length: random.integer(0, 6) }, () => randomPatch(random, sideMm)),
        ...(random.chance(0.25) ? [dimSide(random, sideMm)] : []),
      ],
    },
    powder: {
      grey,
      grain: random.chance(0.7) ? random.logBetween(0.01, 0.032) : random.logBetween(0.006, 0.07),
      grainMm: mmPerPx * random.between(0.3, 0.95),
      relief: random.between(0.6, 1.5),
      furrow: random.logBetween(0.06, 0.18),
      stale: staleLooksFresh ? 1 : random.between(0.82, 0.95),
      staleGrain: staleLooksFresh || random.chance(0.65) ? 0 : random.logBetween(0.005, 0.025),
      soot: random.between(0.28, 0.7),
      flecks: random.chance(0.5) ? random.between(0, 0.2) : random.between(0.2, 0.9),
    },
    melt,
    support: {
      brightness: random.between(melt.brightness < 1.1 ? 0.94 : 0.89, 1),
      hatchMm: mmPerPx * random.between(2.5, 7),
      texture: random.logBetween(0.02, 0.1),
      glints: random.logBetween(0.003, 0.09),
    },
    raised: {
      brightness: random.chance(0.35) ? random.between(0.6, 0.95) : random.logBetween(1.1, 2.2),
      sparkle: random.between(0.12, 0.6),
      shadow: random.between(0.05, 0.55),
    },
    uncoveredDust: random.between(0, staleLooksFresh ? 0.45 : 0.85),
    plate: {
      brightness: random.chance(0.7) ? random.between(0.15, 0.7) : random.between(1.2, 2),
      scratches: random.between(0.1, 0.5),
    },
    debris: {
      brightness: random.between(0.2, 0.6),
      sparkle: random.between(0.1, 0.45),
      glints: random.logBetween(0.003, 0.15),
    },
    brightSpecks: random.next(),
    chamber: {
      apronMm: sideMm * random.logBetween(0.005, 0.12),
      round: random.chance(0.22),
      brightness: random.chance(0.4) ? random.logBetween(0.1, 0.5) : random.between(0.5, 1),
      ledges: 3,
      boltHoles: random.chance(0.1) ? random.between(0.03, 0.15) : 0,
      dirt: random.chance(0.3) ? random.integer(1, 5) : 0,
      glare: random.chance(0.1) ? random.integer(1, 2) : 0,
      pattern: random.integer(0, 2 ** 31),
    },
    sensor: {
      blurMm: random.chance(0.3) ? 0 : mmPerPx * random.between(0.3, random.chance(0.8) ? 0.7 : 1.05),
      noise: noisy ? Math.min(grey / 10, random.between(3, 10)) : random.between(0, 1.8),
      shotNoise: random.between(0, 2),
      bits: 8,
    },
  };
}

/** Flat parts on flat powder under even light, with nothing but pixel noise. */
export function plainLook(random: Random, mmPerPx: number): Look {
  const usual = randomLook(random, 100, mmPerPx);
  const brightness = random.chance(0.75) ? random.between(1.4, 2.6) : random.between(0.35, 0.68);
  const grey = random.between(60, 170);
  const lamp = { ...usual.light.lamps[0], falloff: random.chance(0.6) ? 0 : random.between(0, 0.3) };
  return {
    ...usual,
    light: { lamps: [lamp], framePerLamp: false, laserGlow: 0, vignette: 0, patches: [] },
    chamber: { ...usual.chamber, apronMm: 100, boltHoles: 0, dirt: 0, glare: 0 },
    powder: { ...usual.powder, grey, grain: 0, staleGrain: 0, stale: random.between(0.7, 0.9) },
    melt: { ...usual.melt, brightness, matte: 1, glints: 0, rim: 0 },
    debris: { brightness: random.between(0.15, 0.45), sparkle: random.between(0, 0.1), glints: 0 },
    sensor: {
      blurMm: random.chance(0.8) ? 0 : mmPerPx * random.between(0.4, 1),
      noise: random.chance(0.15) ? 0 : Math.min(grey / 8, random.between(1, 12)),
      shotNoise: 0,
      bits: 8,
    },
  };
}

/** Metal is mostly brighter than powder, but can be darker, or both by turns. */
function randomMelt(random: Random, mmPerPx: number): Look["melt"] {
  const draw = random.next();
  const usual = {
    stripeMm: random.between(4, 11),
    stripeTurnDeg: 67,
    stripes: random.chance(0.3) ? random.between(0, 0.15) : random.between(0.15, 0.6),
    sheen: random.between(0, 0.35),
    tilt: random.between(-0.8, 0.8),
    sparkle: random.between(0.2, 0.5),
    sparkleMm: mmPerPx * random.between(0.35, 0.85),
    mottle: random.between(0.03, 0.2),
    tracks: random.logBetween(0.03, 0.35),
    glints: random.logBetween(0.001, 0.03),
    contour: random.chance(0.55) ? random.between(-0.15, 0.1) : random.between(0.1, 0.55),
    rim: random.chance(0.15) ? random.between(0.4, 0.75) : random.between(0.9, 1.35),
    rimBrightness: random.between(0.76, 0.98),
  };
  if (draw < 0.7) {
    const brightness = draw < 0.28 ? random.between(1.1, 1.45) : random.between(1.45, 2.2);
    const matte = random.between(draw < 0.58 ? 0.7 : 0.4, 0.92) / brightness;
    // Bright metal blooms over its own edge.
    return { ...usual, brightness, matte, rim: usual.rim * (1.4 - 0.3 * brightness) };
  }
  if (draw < 0.79) {
    const contour = random.between(-0.2, 0.6);
    return {
      ...usual,
      brightness: random.between(0.88, 1.15),
      matte: random.between(0.3, 0.6),
      contour,
      rim: 0.6,
    };
  }
  return {
    ...usual,
    brightness: random.between(0.55, 0.87),
    matte: random.between(0.5, 0.88),
    sparkleMm: mmPerPx * random.between(0.5, 1.2),
    stripes: usual.stripes / 2,
    glints: random.logBetween(0.001, 0.06),
    contour: random.between(-0.4, 0.3),
    rim: random.between(0.3, 0.8),
    rimBrightness: random.between(0.85, 1.15),
  };
}

function randomPatch(random: Random, sideMm: number): LightPatch {
  const soft = random.chance(0.55);
  const contrast = soft ? 0.25 : 0.1;
  const edgeMm = sideMm * (soft ? random.between(0.15, 0.6) : random.logBetween(0.01, 0.12));
  return {
    shape: edgeMm < 0.05 * sideMm || random.chance(soft ? 0.3 : 0.6) ? "box" : "ellipse",
    at: [sideMm * random.between(-0.1, 1.1), sideMm * random.between(-0.1, 1.1)],
    sizeMm: [sideMm * random.logBetween(0.2, 2), sideMm * random.logBetween(0.2, 2)],
    gain: Math.exp(random.between(-contrast, contrast)),
    edgeMm,
  };
}

/** One side of the bed that the lamp hardly reaches. */
function dimSide(random: Random, sideMm: number): LightPatch {
  const [x, y] = random.pick([
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
  ]);
  const offset = random.between(1.2, 1.5);
  return {
    shape: "box",
    at: [sideMm * (0.5 + offset * x), sideMm * (0.5 + offset * y)],
    sizeMm: [2 * sideMm, 2 * sideMm],
    gain: random.between(0.12, 0.7),
    edgeMm: sideMm * random.between(0.25, 0.9),
  };
}
