import type { Look } from "@bedtwin/scene";
import { Random } from "../../random.ts";
import { Pattern } from "../texture.ts";
import { type ChamberView, forEachPixelBeyondPowder } from "./powder-edge.ts";

/** A side's bands are tabled in steps of this, out to {@link STEPS} of them. The last goes on for ever. */
const STEP_MM = 0.125;
const STEPS = 768;

/** What lies at each distance from the powder on one side of the bed. */
interface Side {
  /** Brightness beside the powder's, with the lines of brushed steel. */
  level: Float32Array;
  /** Contrast of the long reflections, and of the blotches of dust and scratches. */
  shine: Float32Array;
  rough: Float32Array;
  /** Holes for each millimetre in a gas inlet, or 0. */
  holes: Float32Array;
  raggedMm: number;
  /** Contrast of the crumbs along the powder's edge. */
  crumbs: number;
}

/**
 * Visits each pixel of the raw frame that shows the chamber, not the powder, with its brightness beside the powder's.
 * Each side has its own ledges of spilt powder, dark gaps, steel rails and gas inlets.
 */
export function forEachSidePixel(
  view: ChamberView,
  visit: (column: number, row: number, brightness: number) => void,
): void {
  const { bedMm, chamber } = view;
  const [halfWidth, halfDepth] = [bedMm[0] / 2, bedMm[1] / 2];
  const round = chamber.round || chamber.cornerMm >= Math.min(halfWidth, halfDepth);
  const random = new Random(chamber.pattern, "chamber");
  const [slow, blotches] = [new Pattern(8, random), new Pattern(1.2, random)];
  const crumbs = new Pattern(1.7, random);
  const sides: Side[] = [];
  forEachPixelBeyondPowder(view, (column, row, x, y, outMm) => {
    const flank = Math.abs(x) - halfWidth > Math.abs(y) - halfDepth;
    const index = round ? 0 : flank ? +(x > 0) : 2 + +(y > 0);
    const side = (sides[index] ??= sideOf(
      { ...chamber, round },
      new Random(chamber.pattern, "chamber", index),
    ));
    const alongMm = flank && !round ? y : x;
    const blotch = blotches.at(column, row);
    const ragged = side.raggedMm * (slow.at((6 * alongMm) | 0, 64 * index) + 0.7 * blotch + 1.5);
    const step = Math.max(0, Math.min(STEPS - 1, (outMm - Math.max(0, ragged)) / STEP_MM)) | 0;
    const reflection = slow.at((1.5 * alongMm) | 0, (step >> 3) + 64 * index);
    let gain = Math.max(0.1, 1 + side.shine[step] * reflection + side.rough[step] * blotch);
    if (outMm - ragged < chamber.crumbsMm && outMm > ragged) {
      const lit = crumbs.at(column, row) - crumbs.at(column + 1, row + 1);
      gain *= 1 + side.crumbs * (Math.max(-1.5, 1.6 * lit) - 0.5);
    }
    const holes = 2 * Math.PI * side.holes[step];
    if (holes > 0) gain *= 0.7 + 0.9 * Math.sin(holes * alongMm) * Math.sin(1.4 * holes * outMm);
    visit(column, row, side.level[step] * Math.max(0.1, gain));
  });
}

function sideOf({ brightness, ledges, round, hardware }: Look["chamber"], random: Random): Side {
  const [level, shine, rough, holes] = [0, 1, 2, 3].map(() => new Float32Array(STEPS));
  let spilt = ledges > 0 && !round ? random.integer(0, ledges) : 0;
  let line = 0;
  for (let at = 0; at < STEPS; spilt--) {
    const powder = spilt > 0;
    // A round bed is sunk in a wide, bright floor, and so are some others.
    const floor = at === 0 && (round || (hardware > 0 && !powder && random.chance(0.5)));
    const widthMm = powder ? random.logBetween(0.6, 7) : random.logBetween(floor ? 25 : 1.5, floor ? 90 : 45);
    const end = Math.min(STEPS, at + Math.round(widthMm / STEP_MM));
    const steel =
      !floor && random.chance(0.4) ? random.logBetween(0.1, 0.8) : random.between(floor ? 1.4 : 0.8, 2.4);
    const start = powder ? random.between(0.72, 1.14) : brightness * steel;
    const slope = (random.between(-1, 1) * (powder ? 0.1 : 0.35)) / (end - at);
    const brushing = powder ? 0.01 : floor ? random.logBetween(0.005, 0.04) : random.logBetween(0.005, 0.12);
    shine.fill(powder ? 0.02 : random.logBetween(0.02, floor ? 0.1 : 0.45), at, end);
    rough.fill(random.logBetween(0.005, powder || floor ? 0.05 : 0.15), at, end);
    if (!powder && widthMm < 20 && random.chance(0.15)) holes.fill(1 / random.between(2.5, 6), at, end);
    for (const first = at; at < end; at++) {
      line = 0.7 * line + 1.2 * random.between(-1, 1);
      level[at] = start * (1 + slope * (at - first) + brushing * line);
    }
  }
  // No lens shows a perfectly sharp edge.
  const kept = random.between(0.45, 0.85);
  for (let at = 0, before = 1; at < STEPS; at++) {
    level[at] = at === 0 ? 1 : (before = kept * before + (1 - kept) * level[at]);
  }
  const raggedMm = random.chance(0.35) ? random.logBetween(0.1, 1) : 0;
  return { level, shine, rough, holes, raggedMm, crumbs: random.between(0.05, 0.4) };
}
