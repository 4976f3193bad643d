import type { Look } from "@bedtwin/scene";
import { Random } from "../../random.ts";
import { Pattern } from "../texture.ts";
import { bermAndRail, floor, ledge, smoothWall, steel } from "./bands.ts";
import { type ChamberView, distanceBeyondPowder, forEachRunBeyondPowder } from "./powder-edge.ts";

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
  /** How many times as long as wide those holes are. */
  holeAspect: number;
  raggedMm: number;
  /** Contrast of the crumbs along the powder's edge. */
  crumbs: number;
}

/**
 * Draws the chamber beyond the powder into a light field of powder, whose rows are `width` long.
 * Each side has its own ledges of spilt powder, dark gaps, steel rails and gas inlets.
 */
export function drawSides(view: ChamberView, field: Uint16Array, width: number, whitest: number): void {
  const { bedMm, chamber } = view;
  const [halfWidth, halfDepth] = [bedMm[0] / 2, bedMm[1] / 2];
  const round = chamber.round || chamber.cornerMm >= Math.min(halfWidth, halfDepth);
  const random = new Random(chamber.pattern, "chamber");
  const [slow, blotches] = [new Pattern(8, random), new Pattern(1.2, random)];
  const crumbs = new Pattern(1.7, random);
  const sides: Side[] = [];
  const beyond = distanceBeyondPowder(view);
  forEachRunBeyondPowder(view, ({ row, first, end, x, y, stepX, stepY }) => {
    for (let column = first; column < end; column++, x += stepX, y += stepY) {
      const outMm = beyond(x, y);
      if (!(outMm > 0)) continue;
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
      if (holes > 0)
        gain *= 0.7 + 0.9 * Math.sin(holes * alongMm) * Math.sin(side.holeAspect * holes * outMm);
      const at = row * width + column;
      field[at] = Math.min(whitest, (field[at] * side.level[step] * (gain > 0.1 ? gain : 0.1)) | 0);
    }
  });
}

function sideOf(chamber: Look["chamber"], random: Random): Side {
  const [level, shine, rough, holes] = [0, 1, 2, 3].map(() => new Float32Array(STEPS));
  const draw = chamber.hardware > 0 && !chamber.round ? random.next() : 1;
  const isWall = draw < 0.15;
  const nearest = isWall ? [smoothWall(random)] : draw < 0.6 ? bermAndRail(random) : [];
  let spilt = chamber.ledges > 0 && !chamber.round && draw >= 0.6 ? random.integer(0, chamber.ledges) : 0;
  let line = 0;
  for (let at = 0; at < STEPS; spilt--) {
    // A round bed is sunk in a wide, bright floor, and so are some others.
    const isFloor = at === 0 && (chamber.round || (draw < 0.75 && spilt <= 0));
    const band = nearest.shift() ?? (spilt > 0 ? ledge : isFloor ? floor : steel)(random, chamber.brightness);
    const end = Math.min(STEPS, at + Math.round(band.widthMm / STEP_MM));
    shine.fill(band.shine, at, end);
    rough.fill(band.rough, at, end);
    holes.fill(band.holes ?? 0, at, end);
    for (const first = at; at < end; at++) {
      line = 0.7 * line + 1.2 * random.between(-1, 1);
      level[at] = band.level * (1 + (band.slope * (at - first)) / (end - first) + band.brushing * line);
    }
  }
  // No lens shows a perfectly sharp edge.
  const kept = isWall ? random.between(0.8, 0.97) : random.between(0.45, 0.85);
  for (let at = 0, before = 1; at < STEPS; at++) {
    level[at] = at === 0 ? 1 : (before = kept * before + (1 - kept) * level[at]);
  }
  const raggedMm = random.chance(0.35) ? random.logBetween(0.1, 1) : 0;
  return {
    level,
    shine,
    rough,
    holes,
    raggedMm,
    crumbs: random.between(0.05, 0.4),
    holeAspect: random.between(1, 2.8),
  };
}
