import {
  clamp,
  type GreyImage,
  type Phase,
  shiftSpans,
  SpanReader,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { applyGains, type Gains } from "./gains.ts";
import { smoothNoise } from "./smooth-noise.ts";
import { unevenGround } from "./uneven-ground.ts";

/** The share of builds with each kind of mark. */
const CHANCES = { sootTrails: 0.26, glintingEdges: 0.2, plateGap: 0.24 };

/**
 * Draws what sound builds show and a network would take for a defect. `buried` is the metal under a new layer of
 * powder, and pixels in `taken` are not powder. The same `random` gives the same marks in each frame of a build.
 */
export function addHarmlessMarks(
  image: GreyImage,
  phase: Phase,
  buried: Spans,
  taken: Spans,
  random: Random,
): void {
  const { width } = image;
  const [hasTrails, hasGlints, hasGap] = Object.values(CHANCES).map((chance) => random.chance(chance));
  if (hasTrails) applyGains(image, taken, sootTrails(random, width, phase));
  if (hasGap) applyGains(image, taken, [plateGap(random, width)]);
  if (hasGlints) addGlintingEdges(image, subtractSpans(buried, taken), random);
  applyGains(image, taken, unevenGround(random, width, phase));
}

/**
 * Heavy soot lies along the downwind edge of a long part: sharp on that side, and fading and widening away from it.
 * After a recoat the edge itself may glint.
 */
function sootTrails(random: Random, sidePx: number, phase: Phase): Gains[] {
  const usualTurn = random.chance(0.6) ? random.between(-0.35, 0.35) : random.between(0, Math.PI);
  const [spread, side] = [random.pick([0.02, 0.02, 1]), random.pick([-1, 1])];
  const [darkest, coarseness] = [random.between(0.15, 0.65), random.between(0.03, 0.3)];
  const glinting = random.chance(0.5) ? random.between(-0.3, 0.7) : 2;
  const [grain, uneven, sparkle] = [random.between(0.9, 1.8), 45, 1.7].map((px) => smoothNoise(random, px));
  return Array.from({ length: random.integer(1, 3) }, () => {
    const turn = usualTurn + spread * random.normal();
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const [centreX, centreY] = [sidePx * random.next(), sidePx * random.next()];
    const [halfPx, tailPx, edgePx] = [
      random.logBetween(40, 250),
      random.logBetween(7, 40),
      random.between(1, 6),
    ];
    const [widening, beyond] = [random.between(-0.7, 0.7), random.between(-0.05, 0.15)];
    // Soot also lies over one end of the part, which shows the part's corner.
    const [end, overEnd] = [random.pick([-1, 1]), random.chance(0.5) ? random.between(0.2, 0.8) : 0];
    const [partPx, cornerPx] = [random.between(20, 70), random.logBetween(10, 50)];
    return (x, y) => {
      const along = ((x - centreX) * cos + (y - centreY) * sin) / halfPx;
      const across = side * ((y - centreY) * cos - (x - centreX) * sin);
      if (Math.abs(along) > 1 || across < -partPx || across > 4 * tailPx) return 1;
      const present =
        Math.min(1, (overEnd && along * end > 0 ? 30 : 3) * (1 - Math.abs(along))) *
        (1 + 0.35 * uneven(x, y));
      const fade = Math.exp(-Math.max(0, across) / (tailPx * (1 + widening * along)));
      const onEnd = overEnd * Math.exp(((along * end - 1) * halfPx) / cornerPx) * (1 + across / partPx);
      const soot = present * fade * clamp(1 + across / edgePx, Math.min(1, onEnd), 1);
      const overPart = across < -edgePx ? beyond * present * (1 + across / partPx) : 0;
      const isGlint = phase === "recoat" && Math.abs(across) < 0.9 && sparkle(x, y) + uneven(x, y) > glinting;
      return isGlint ? 1 + 0.6 * present : 1 - darkest * soot + coarseness * soot * grain(x, y) + overPart;
    };
  });
}

/** Powder settles into the gap round the plate, in one line or a few ripples along a side of the frame. */
function plateGap(random: Random, sidePx: number): Gains {
  const [isAcross, isFarSide] = [random.chance(0.6), random.chance(0.5)];
  const [insetPx, slant] = [random.between(8, 48), random.between(-0.04, 0.04)];
  const [periodPx, depth] = [random.between(5, 18), random.logBetween(0.02, 0.16)];
  const spreadPx = periodPx * random.between(0.3, 1.5);
  return (x, y) => {
    const [along, across] = isAcross ? [y, x] : [x, y];
    const offPx = (isFarSide ? sidePx - across : across) - insetPx - slant * (along - sidePx / 2);
    if (Math.abs(offPx) > 3 * spreadPx) return 1;
    return 1 - depth * Math.cos((2 * Math.PI * offPx) / periodPx) * Math.exp(-((offPx / spreadPx) ** 2));
  };
}

/** The rim of a sound part often shows through the powder as a broken, bright hairline. A lifted one has a dark lip. */
function addGlintingEdges({ width, height, data }: GreyImage, buried: Spans, random: Random): void {
  const [across, down] = random.pick([
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [-1, 1],
    [2, 0],
    [0, -2],
  ]);
  const rim = subtractSpans(buried, shiftSpans(buried, { width, height, mmPerPx: 1 }, across, down));
  const [sparkle, uneven] = [random.between(1.2, 2.5), random.between(25, 80)].map((px) =>
    smoothNoise(random, px),
  );
  const [least, gain] = [random.between(-0.4, 0.5), random.logBetween(0.4, 2)];
  for (const run = new SpanReader(rim); run.next();) {
    for (let x = run.start, at = run.row * width + x; x < run.end; x++, at++) {
      const glint = sparkle(x, run.row) + uneven(x, run.row) - least;
      if (glint > 0) data[at] = Math.min(255, data[at] * (1 + gain * Math.min(1, glint)));
    }
  }
}
