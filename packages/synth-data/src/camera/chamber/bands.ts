import type { Random } from "../../random.ts";

/** A strip of the chamber that runs along the powder's edge. */
export interface Band {
  widthMm: number;
  /** Its brightness beside the powder's, and the share by which that changes across it. */
  level: number;
  slope: number;
  /** Contrast of the lines along it, of its long reflections, and of its blotches. */
  brushing: number;
  shine: number;
  rough: number;
  /** Holes for each millimetre, in a gas inlet. */
  holes?: number;
}

/** A ridge of spilt powder. */
export function ledge(random: Random): Band {
  return {
    widthMm: random.logBetween(0.6, 7),
    level: random.between(0.72, 1.14),
    slope: random.between(-0.1, 0.1),
    brushing: 0.01,
    shine: 0.02,
    rough: random.logBetween(0.005, 0.05),
  };
}

export function floor(random: Random, brightness: number): Band {
  return {
    widthMm: random.logBetween(25, 90),
    level: brightness * random.between(1.4, 2.4),
    slope: random.between(-0.35, 0.35),
    brushing: random.logBetween(0.005, 0.04),
    shine: random.logBetween(0.02, 0.1),
    rough: random.logBetween(0.005, 0.05),
  };
}

/** A rail, a dark gap or a gas inlet. */
export function steel(random: Random, brightness: number): Band {
  const widthMm = random.logBetween(1.5, 45);
  return {
    widthMm,
    level: brightness * (random.chance(0.4) ? random.logBetween(0.1, 0.8) : random.between(0.8, 2.4)),
    slope: random.between(-0.35, 0.35),
    brushing: random.logBetween(0.005, 0.12),
    shine: random.logBetween(0.02, 0.45),
    rough: random.logBetween(0.005, 0.15),
    holes: widthMm < 20 && random.chance(0.15) ? 1 / random.between(2.5, 6) : 0,
  };
}

export function smoothWall(random: Random): Band {
  const look = {
    level: random.between(0.1, 0.4),
    shine: random.between(0.02, 0.15),
    brushing: 0.005,
    rough: 0.02,
  };
  return { ...floor(random, 1), ...look };
}

/** The powder that the recoater pushes aside, with a shaded inner face, and brushed steel or a mesh behind it. */
export function bermAndRail(random: Random): Band[] {
  const face = { ...ledge(random), widthMm: random.between(0.8, 2.8), level: random.between(0.4, 0.9) };
  const berm = { ...ledge(random), widthMm: random.between(2, 8), rough: random.between(0.01, 0.08) };
  const gap = { ...steel(random, 0.2), widthMm: random.logBetween(0.15, 4), holes: 0 };
  const rail = {
    ...floor(random, 1),
    widthMm: random.between(12, 45),
    level: random.between(0.8, 1.6),
    brushing: random.between(0.02, 0.1),
    shine: random.between(0.08, 0.35),
  };
  const mesh = {
    ...rail,
    widthMm: random.between(5, 16),
    level: random.between(0.4, 1),
    holes: 1 / random.between(2.5, 6),
  };
  return random.chance(0.45) ? [face, berm, gap, mesh, gap, rail] : [face, berm, gap, rail];
}
