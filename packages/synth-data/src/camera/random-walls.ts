import type { Calibration, LightPatch, Look, Point } from "@bedtwin/scene";
import type { Random } from "../random.ts";

/**
 * A camera that is meant to show just the bed, but catches a thin wedge of wall along some of its sides. The walls
 * stand close to the bed, and shade it.
 */
export function withWallsInView(
  random: Random,
  look: Look,
  sidePx: number,
  sideMm: number,
): { camera: Calibration; look: Look } {
  // Left, right, top and bottom. Each of the first two pairs is usually seen together.
  const [flanks, ends] = random.pick([
    [0.15, 0.9],
    [0.15, 0.9],
    [0.9, 0.15],
    [0.6, 0.6],
  ]);
  const isSeen = [flanks, flanks, ends, ends].map((chance) => random.chance(chance));
  const [left, right, top, bottom] = isSeen.map((seen): Point => {
    if (!seen) return [-0.15 * sidePx, -0.15 * sidePx];
    const [inPx, slantPx] = [random.between(-0.01, 0.13) * sidePx, random.between(-0.035, 0.035) * sidePx];
    return [inPx - slantPx, inPx + slantPx];
  });
  const corners: Calibration["corners"] = [
    [left[0], top[0]],
    [sidePx - right[0], top[1]],
    [sidePx - right[1], sidePx - bottom[1]],
    [left[1], sidePx - bottom[0]],
  ];
  const patches = isSeen.flatMap((seen, side) => (seen ? lightBesideWall(random, side, sideMm) : []));
  const chamber = {
    ...look.chamber,
    apronMm: sideMm * random.between(0, 0.015),
    round: false,
    cornerMm: random.chance(0.7) ? 0 : sideMm * random.between(0.02, 0.15),
    brightness: random.chance(0.7) ? random.logBetween(0.06, 0.4) : look.chamber.brightness,
    ledges: random.integer(0, 2),
    hardware: random.pick([0, 0, look.chamber.hardware]),
  };
  return {
    camera: { widthPx: sidePx, heightPx: sidePx, corners, distortion: 0 },
    look: { ...look, chamber, light: { ...look.light, patches: [...look.light.patches, ...patches] } },
  };
}

/** A soft shadow, and a faint line or two where powder has slid. */
function lightBesideWall(random: Random, side: number, sideMm: number): LightPatch[] {
  const strip = (inMm: number, widthMm: number, gain: number, edgeMm: number): LightPatch => {
    // The bed's y runs up the frame.
    const acrossMm = side === 0 || side === 3 ? inMm : sideMm - inMm;
    const [at, sizeMm]: Point[] = [
      [acrossMm, sideMm / 2],
      [widthMm, 3 * sideMm],
    ];
    if (side >= 2) for (const pair of [at, sizeMm]) pair.reverse();
    return { shape: "box", at, sizeMm, gain, edgeMm };
  };
  const shadowMm = sideMm * random.logBetween(0.02, 0.3);
  return [
    strip(0, shadowMm, random.between(0.55, 1.05), shadowMm),
    ...Array.from({ length: random.integer(0, 2) }, () =>
      strip(sideMm * random.between(0.01, 0.07), sideMm / 80, random.between(0.88, 1.08), 0),
    ),
  ];
}
