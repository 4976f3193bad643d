import type { Look, LightPatch, Point } from "@bedtwin/scene";
import type { Random } from "../random.ts";
import { randomMelt, randomSupport } from "./random-metal.ts";
import { randomLipLook, randomPitLook } from "./random-relief.ts";

/** A lifelike look, from a range wider than that of the machines measured so far. */
export function randomLook(random: Random, sideMm: number, mmPerPx: number): Look {
  const melt = randomMelt(random, mmPerPx);
  const brightMetal = melt.brightness > 1.3;
  // Operators set the exposure so that bright metal is not all white.
  const isWashedOut = melt.skinTones.length > 0 && random.chance(0.35);
  const usualGrey = random.chance(0.4)
    ? random.between(105, 145)
    : random.between(40, brightMetal ? 185 : 215);
  const grey = isWashedOut ? random.between(175, 215) : usualGrey;
  const sootShadows = randomSootShadows(random, mmPerPx);
  const noisy = random.chance(0.08);
  const staleLooksFresh = random.chance(0.16);
  return {
    light: {
      lamps: [
        {
          azimuthDeg: random.chance(0.7)
            ? random.pick([0, 180]) + random.between(-45, 45)
            : random.between(0, 360),
          elevationDeg: random.chance(0.25) ? random.between(15, 70) : random.between(18, 45),
          falloff: random.logBetween(0.02, 0.6),
        },
      ],
      framePerLamp: false,
      laserGlow: random.chance(0.2) ? 0.7 : 0.02,
      vignette: random.logBetween(0.01, 0.35),
      patches: [
        ...Array.from({ length: random.integer(0, 6) }, () => randomPatch(random, sideMm)),
        ...(random.chance(0.15) ? [reflectedBand(random, sideMm)] : []),
        ...(random.chance(0.22) ? shadowOfHardware(random, sideMm) : []),
        ...(random.chance(0.25) ? [dimSide(random, sideMm)] : []),
      ],
    },
    powder: {
      grey,
      grain: random.chance(0.7) ? random.logBetween(0.01, 0.032) : random.logBetween(0.006, 0.07),
      grainMm: mmPerPx * (random.chance(0.85) ? random.between(0.3, 0.95) : random.between(0.95, 1.8)),
      relief: random.between(0.6, 1.5),
      furrow: random.logBetween(0.06, 0.18),
      stale: staleLooksFresh ? 1 : random.between(0.82, 0.95),
      staleGrain: staleLooksFresh || random.chance(0.65) ? 0 : random.logBetween(0.005, 0.025),
      soot: random.between(0.28, 0.7),
      flecks: random.chance(0.5) ? random.between(0, 0.2) : random.between(0.2, 0.9),
    },
    sootShadows,
    ghosts: randomGhosts(random, sootShadows.afterRecoat > 0 ? 0.7 : 0.3),
    melt,
    support: randomSupport(random, melt, mmPerPx),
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
    chamber: randomChamber(random, sideMm),
    sensor: {
      blurMm: random.chance(0.3) ? 0 : mmPerPx * random.between(0.3, random.chance(0.8) ? 0.7 : 1.05),
      noise: noisy ? Math.min(grey / 10, random.between(3, 10)) : random.between(0, 1.8),
      shotNoise: random.between(0, 2),
      bits: 8,
    },
    pit: randomPitLook(random, mmPerPx),
    lip: randomLipLook(random, mmPerPx),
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
    chamber: {
      ...usual.chamber,
      apronMm: 100,
      boltHoles: 0,
      openHoles: false,
      hardware: 0,
      dirt: 0,
      glare: 0,
    },
    sootShadows: { ...usual.sootShadows, afterExposure: 0, afterRecoat: 0 },
    ghosts: { contrast: 0, outline: 0, glints: 0 },
    powder: { ...usual.powder, grey, grain: 0, staleGrain: 0, stale: random.between(0.7, 0.9) },
    melt: { ...usual.melt, brightness, matte: 1, glints: 0, rim: 0, shoulder: 0, tones: [], skinTones: [] },
    debris: { brightness: random.between(0.15, 0.45), sparkle: random.between(0, 0.1), glints: 0 },
    sensor: {
      blurMm: random.chance(0.8) ? 0 : mmPerPx * random.between(0.4, 1),
      noise: random.chance(0.3) ? 0 : Math.min(grey / 8, random.between(1, 12)),
      shotNoise: 0,
      bits: 8,
    },
  };
}

function randomSootShadows(random: Random, mmPerPx: number): Look["sootShadows"] {
  const darkening = random.chance(0.45) ? random.between(0.05, 0.38) : 0;
  return {
    afterExposure: darkening * random.between(0.4, 1.3),
    afterRecoat: darkening,
    lengthMm: mmPerPx * random.logBetween(3, 50),
    dragMm: mmPerPx * random.logBetween(1, 50),
    blurMm: mmPerPx * (random.chance(0.7) ? random.logBetween(0.3, 4) : random.logBetween(4, 35)),
  };
}

function randomGhosts(random: Random, chance: number): Look["ghosts"] {
  if (!random.chance(chance)) return { contrast: 0, outline: 0, glints: 0 };
  return {
    contrast: random.between(-0.1, 0.12) * random.next(),
    outline: random.chance(0.5) ? 0 : random.between(-0.06, 0.05),
    glints: random.chance(0.4) ? 0 : random.logBetween(0.01, 0.2),
  };
}

function randomChamber(random: Random, sideMm: number): Look["chamber"] {
  const shape = random.pick([
    "square",
    "square",
    "square",
    "square",
    "rounded",
    "rounded",
    "round",
    "round",
    "circled",
  ]);
  const cornerMm = sideMm * ({ rounded: random.logBetween(0.05, 0.3), round: 0.5 }[shape] ?? 0);
  return {
    apronMm: sideMm * random.logBetween(0.005, cornerMm > 0 ? 0.05 : 0.12),
    round: shape === "circled",
    cornerMm,
    brightness: random.chance(shape === "round" ? 0.2 : 0.4)
      ? random.logBetween(0.1, 0.5)
      : random.between(0.5, 1),
    ledges: 3,
    crumbsMm: random.chance(0.35) ? random.logBetween(0.6, 4) : 0,
    boltHoles: random.chance(0.1) ? random.between(0.03, 0.3) : 0,
    openHoles: random.chance(0.06),
    hardware: random.chance(0.25) ? 0 : random.integer(3, 16),
    dirt: random.chance(0.3) ? random.integer(1, 5) : 0,
    glare: random.chance(0.15) ? random.integer(1, 2) : 0,
    pattern: random.integer(0, 2 ** 31),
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

/** The window's reflection of a long lamp. It lies across the stroke, so that it cannot pass for a streak. */
function reflectedBand(random: Random, sideMm: number): LightPatch {
  const widthMm = sideMm * random.logBetween(0.03, 0.25);
  return {
    shape: "box",
    at: [sideMm * random.next(), sideMm * random.next()],
    sizeMm: [widthMm, sideMm * random.logBetween(0.3, 3)],
    gain: 1 + random.pick([1, 1, -0.6]) * random.logBetween(0.03, 0.2),
    edgeMm: widthMm * random.logBetween(0.1, 1),
  };
}

/** What stands between the lamps and the bed: a few boxes side by side, with edges that are nearly sharp. */
function shadowOfHardware(random: Random, sideMm: number): LightPatch[] {
  const [gain, edgeMm] = [1 - random.logBetween(0.03, 0.14), sideMm * random.logBetween(0.004, 0.03)];
  const y = sideMm * random.next();
  let x = sideMm * random.between(-0.1, 0.6);
  // Two of them may leave a thin line of light between them.
  const [widthMm, gapMm] = [sideMm * random.between(0.3, 1), sideMm * random.between(0.012, 0.035)];
  const pair = [-1, 1].map((side): LightPatch => {
    const depthMm = sideMm * random.between(0.3, 1);
    const at: Point = [x + widthMm / 2, y + (side * (depthMm + gapMm)) / 2];
    return { shape: "box", at, sizeMm: [widthMm, depthMm], gain, edgeMm: 0 };
  });
  const boxes = Array.from({ length: random.integer(2, 6) }, (): LightPatch => {
    const sizeMm: Point = [sideMm * random.logBetween(0.05, 0.6), sideMm * random.logBetween(0.12, 1.5)];
    x += sizeMm[0] * random.between(0, 0.6);
    return {
      shape: random.chance(0.8) ? "box" : "ellipse",
      at: [x, y + sideMm * random.between(-0.4, 0.4)],
      sizeMm,
      gain: gain ** random.pick([1, 1, 0.5, -0.5]),
      edgeMm,
    };
  });
  return random.chance(0.45) ? [...pair, ...boxes.slice(0, 3)] : boxes;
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
