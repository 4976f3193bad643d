import type { Look } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/** On most machines all parts are alike. On the rest they differ from each other, or a part's skin from its core. */
export function randomMelt(random: Random, mmPerPx: number): Look["melt"] {
  const melt = uniformMelt(random, mmPerPx);
  const dark = (): number => random.between(0.2, 0.8) / melt.brightness;
  const bright = (): number => random.between(1.15, 2) / melt.brightness;
  const draw = random.next();
  if (draw < 0.44) return melt;
  if (draw < 0.55) {
    const white = random.between(1.6, 5) / melt.brightness;
    const skinMm = mmPerPx * random.between(1.2, 4);
    return { ...melt, tones: [white, white, dark()], skinTones: [dark(), white], skinMm };
  }
  if (draw < 0.66) return { ...melt, tones: [0.85, 0.93, 1, 1.08, 1.18] };
  if (draw < 0.78) return { ...melt, tones: [1, dark(), dark(), bright(), bright()] };
  if (draw < 0.88) return { ...melt, tones: [dark(), dark(), 1], skinTones: [bright()] };
  return { ...melt, tones: [1, dark(), bright()], skinTones: [bright(), bright(), dark()] };
}

/** Walls that are too fine to see leave only a dull, rough patch. Coarser ones can be of any tone. */
export function randomSupport(random: Random, melt: Look["melt"], mmPerPx: number): Look["support"] {
  const coarse = random.chance(0.45);
  const darkest = melt.brightness < 1.1 ? 0.92 : random.chance(0.75) ? 0.87 : 0.68;
  const walls = random.chance(0.55) ? -random.logBetween(0.12, 0.9) : random.logBetween(0.12, 0.7);
  return {
    brightness: random.between(darkest, coarse ? 1.04 : 1),
    pattern: random.pick(["grid", "grid", "grid", "lines", "dots", "zigzag"]),
    hatchMm: mmPerPx * (coarse ? random.logBetween(3.5, 11) : random.between(2.5, 6)),
    turnDeg: random.chance(0.5) ? random.pick([0, 45, 90]) : random.between(-90, 90),
    walls: coarse ? walls : 0,
    texture: random.logBetween(0.02, 0.12),
    glints: random.logBetween(0.002, 0.09),
  };
}

/** Metal is mostly brighter than powder, but can be darker, or hardly differ but for its texture. */
function uniformMelt(random: Random, mmPerPx: number): Look["melt"] {
  const draw = random.next();
  const usual = {
    stripeMm: random.between(4, 11),
    stripeTurnDeg: 67,
    stripes: random.chance(0.3) ? random.between(0, 0.15) : random.between(0.15, 0.6),
    stripeRamp: random.chance(0.7) ? 0 : random.between(-1.2, 1.2),
    shoulder: random.chance(0.8) ? 0 : random.between(0.1, 0.8),
    sheen: random.between(0, 0.35),
    tilt: random.between(-0.8, 0.8),
    sparkle: random.between(0.2, 0.5),
    sparkleMm: mmPerPx * (random.chance(0.8) ? random.between(0.35, 0.85) : random.between(0.85, 1.8)),
    mottle: random.between(0.03, 0.2),
    tracks: random.logBetween(0.03, 0.35),
    glints: random.logBetween(0.001, 0.03),
    contour: random.chance(0.55) ? random.between(-0.15, 0.1) : random.between(0.1, 0.55),
    rim: random.chance(0.12) ? random.between(0.4, 0.75) : random.between(0.9, 1.4),
    rimBrightness: random.between(0.82, 1.08),
    tones: [],
    skinTones: [],
    skinMm: mmPerPx * random.between(2, 8),
  };
  if (draw < 0.64) {
    const brightness = draw < 0.25 ? random.between(1.1, 1.45) : random.between(1.45, 2.6);
    const matte = random.between(draw < 0.53 ? 0.7 : 0.4, 0.92) / brightness;
    return { ...usual, brightness, matte };
  }
  if (draw < 0.77) {
    const contour = random.between(-0.2, 0.6);
    const [brightness, matte] = [random.between(0.88, 1.25), random.between(0.3, 0.65)];
    return { ...usual, brightness, matte, contour, rim: 0.6 };
  }
  return {
    ...usual,
    brightness: random.chance(0.6) ? random.between(0.55, 0.87) : random.between(0.15, 0.55),
    matte: random.between(0.5, 0.88),
    sparkleMm: mmPerPx * random.between(0.5, 1.2),
    stripes: usual.stripes / 2,
    glints: random.chance(0.25) ? 0 : random.logBetween(0.001, 0.06),
    contour: random.between(-0.4, 0.3),
    rim: random.between(0.3, 0.8),
    rimBrightness: random.between(0.85, 1.15),
  };
}
