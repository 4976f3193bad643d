import type { Random } from "../random.ts";
import type { Lanes } from "./lanes.ts";
import type { Relief, Ripples } from "./stroke.ts";
import { smoothStep } from "./smooth-noise.ts";

/** A nick is ragged, so its streak has lines in it. Grains catch in it and work loose, so the streak swells and thins. */
export function streakShape(
  { steps, grid }: Lanes,
  [first, end]: [number, number],
  heightUm: number,
  ofNick: Random,
  ofStroke: Random,
): Relief["heightUm"] {
  const across = wavering(end - first, 2, end - first > 2 ? ofNick.between(0.1, 0.6) : 0, ofNick);
  const along = wavering(steps, ofNick.logBetween(4, 30) / grid.mmPerPx, ofNick.between(0.1, 0.6), ofStroke);
  return (step, lane) => heightUm * across[lane - first] * along[step];
}

/** No two bounces are alike, and the blade rocks as it bounces, so each ripple is stronger towards one end. */
export function rippleShape(
  { steps, count, grid }: Lanes,
  ripples: Ripples,
  random: Random,
): Relief["heightUm"] {
  const { fromStep, lengthMm, periodMm, heightUm } = ripples;
  const periodPx = periodMm / grid.mmPerPx;
  const pace = wavering(steps, periodPx, random.between(0.1, 0.4), random);
  const [atFirstLane, atLastLane] = [0, 1].map(() => wavering(steps, periodPx, 0.55, random));
  const patchiness = wavering(count, random.between(15, 60) / grid.mmPerPx, 0.3, random);
  // The blade drops faster than it rises.
  const skew = random.between(0, 0.6);
  const heights = new Float32Array(steps);
  for (let step = Math.max(0, Math.round(fromStep)), angle = 0; step < steps; step++) {
    const turn = (2 * Math.PI * pace[step]) / periodPx;
    const middle = angle + turn / 2;
    const travelledMm = (step + 0.5 - fromStep) * grid.mmPerPx;
    heights[step] = heightUm * Math.exp(-travelledMm / lengthMm) * Math.sin(middle + skew * Math.sin(middle));
    angle += turn;
  }
  return (step, lane) => {
    const rocking = atFirstLane[step] + ((atLastLane[step] - atFirstLane[step]) * lane) / count;
    return heights[step] * rocking * patchiness[lane];
  };
}

/** Factors that stray from 1 by up to `spread`, and pass smoothly to a new value in every `length` places. */
function wavering(count: number, length: number, spread: number, random: Random): Float32Array {
  const factors = new Float32Array(count);
  const draw = (): number => 1 + spread * random.between(-1, 1);
  for (
    let at = 0, [from, to, share] = [draw(), draw(), random.next()];
    at < count;
    at++, share += 1 / length
  ) {
    if (share >= 1) [from, to, share] = [to, draw(), share % 1];
    factors[at] = from + (to - from) * smoothStep(share);
  }
  return factors;
}
