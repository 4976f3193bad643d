import type { Look } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/** From smooth, faint walls through cracked ones to the black clods of a cohesive powder under a low lamp. */
export function randomPitLook(random: Random, mmPerPx: number): Look["pit"] {
  const isCrumbling = random.chance(0.25);
  const isBlack = random.chance(isCrumbling ? 0.6 : 0.06);
  return {
    directLight: isBlack ? random.between(0.65, 0.92) : random.logBetween(0.06, 0.6),
    wallShade: random.logBetween(0.02, isBlack ? 0.6 : 0.22),
    depthShade: isBlack ? random.between(0.3, 0.85) : random.logBetween(0.01, 0.25),
    creases: random.logBetween(0.1, 0.55),
    cracks: random.chance(0.35) ? random.between(0, 0.08) : random.logBetween(0.12, 0.8),
    crackMm: mmPerPx * random.logBetween(12, 36),
    crumbs: isCrumbling ? random.logBetween(0.4, 1.6) : random.logBetween(0.01, 0.15),
    crumbMm: mmPerPx * random.logBetween(4, isCrumbling ? 16 : 8),
    floorFlecks: random.logBetween(0.01, 0.14),
  };
}

/** Mostly a thin dark lip before a buried face; on some machines the blade scrapes the whole face bare. */
export function randomLipLook(random: Random, mmPerPx: number): Look["lip"] {
  const isScraped = random.chance(0.3);
  return {
    widthMm: mmPerPx * (isScraped ? random.between(0, 2) : random.between(1.5, 5)),
    brightness: random.between(0.35, 0.78),
    glints: random.logBetween(0.03, 0.4),
    faceDust: isScraped ? random.between(0, 0.4) : random.between(0.6, 0.92),
  };
}
