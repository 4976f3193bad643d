import type { Look } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/** From smooth, faint walls through cracked ones to the black clods of a cohesive powder under a low lamp. */
export function randomPitLook(random: Random, mmPerPx: number): Look["pit"] {
  const draw = random.next();
  const usual = {
    brightness: random.between(0.86, 1.08),
    directLight: random.logBetween(0.1, 0.65),
    wallShade: random.logBetween(0.02, 0.22),
    depthShade: random.logBetween(0.01, 0.25),
    creases: random.logBetween(0.1, 0.55),
    cracks: random.chance(0.35) ? random.between(0, 0.08) : random.logBetween(0.12, 0.8),
    crackMm: mmPerPx * random.logBetween(12, 36),
    crumbs: random.logBetween(0.02, random.chance(0.2) ? 1 : 0.2),
    crumbMm: mmPerPx * random.logBetween(4, 14),
    floorFlecks: random.logBetween(0.01, 0.14),
  };
  if (draw < 0.53) return usual;
  if (draw < 0.75) {
    return {
      ...usual,
      brightness: random.between(0.96, 1.02),
      directLight: random.between(0.03, 0.14),
      wallShade: random.between(0.01, 0.05),
      depthShade: 0.01,
      creases: random.between(0.12, 0.35),
      cracks: random.between(0, 0.2),
      floorFlecks: random.between(0, 0.02),
    };
  }
  return {
    ...usual,
    directLight: random.between(0.55, 0.92),
    wallShade: random.between(0, 0.45),
    depthShade: random.between(0.3, 0.9),
    creases: random.between(0.3, 0.7),
    cracks: random.between(0, 0.5),
    crumbs: random.between(0.7, 1.6),
    crumbMm: mmPerPx * random.logBetween(10, 45),
    floorFlecks: random.between(0, 0.04),
  };
}

/** Mostly a thin dark lip before a buried face; on some machines the blade scrapes the whole face bare. */
export function randomLipLook(random: Random, mmPerPx: number): Look["lip"] {
  const isScraped = random.chance(0.25);
  return {
    widthMm: mmPerPx * (isScraped ? random.between(0, 2) : random.between(2, 5)),
    brightness: random.between(0.42, 0.8),
    glints: random.chance(0.4) ? 0.003 : random.logBetween(0.02, 0.3),
    faceDust: isScraped ? random.between(0, 0.4) : random.between(0.6, 0.92),
  };
}
