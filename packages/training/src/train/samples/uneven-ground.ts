import { clamp, type Phase } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { Gains } from "./gains.ts";
import { smoothNoise } from "./smooth-noise.ts";

/** The share of builds with each kind of ground. */
const CHANCES = { roundPlate: 0.13, strip: 0.1, spatterField: 0.1 };

/** How far a place lies inside an area, in pixels. */
type Depth = (x: number, y: number) => number;

/**
 * Gives an area another tone and a coarser grain, as powder has over a round plate, on the floor beside it, or downwind
 * of a crowded build. Stale powder is darker and coarser too, but its edge is ragged and follows the stroke.
 */
export function unevenGround(random: Random, sidePx: number, phase: Phase): Gains[] {
  const [hasPlate, hasStrip, hasField] = Object.values(CHANCES).map((chance) => random.chance(chance));
  const grounds: Gains[] = [];
  if (hasPlate) {
    const plate = disc(random, sidePx, random.logBetween(150, 700));
    const isFloorRough = random.chance(0.3);
    grounds.push(rough((x, y) => plate(x, y) * (isFloorRough ? -1 : 1), random.logBetween(1, 6), random));
  }
  if (hasStrip) grounds.push(rough(strip(random, sidePx), random.logBetween(1, 10), random));
  // On some machines a recoat buries the spatter, and on others it shows through.
  if (hasField && (random.chance(0.5) || phase === "exposure")) grounds.push(spatterField(random, sidePx));
  return grounds;
}

function spatterField(random: Random, sidePx: number): Gains {
  return rough(disc(random, sidePx, random.logBetween(80, 400)), random.between(40, 160), random);
}

/** Its edge crosses the frame. */
function disc(random: Random, sidePx: number, radiusPx: number): Depth {
  const heading = random.between(0, 2 * Math.PI);
  const fromCentre = radiusPx - sidePx * random.between(-0.25, 0.4);
  const [centreX, centreY] = [Math.cos(heading), Math.sin(heading)].map(
    (each) => sidePx / 2 + fromCentre * each,
  );
  return (x, y) => radiusPx - Math.sqrt((x - centreX) ** 2 + (y - centreY) ** 2);
}

/** Straight, and too wide or too slanted to be a streak. */
function strip(random: Random, sidePx: number): Depth {
  const turn = random.chance(0.7) ? random.between(-0.2, 0.2) : random.between(-1.3, 1.3);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  const [halfPx, middlePx] = [random.logBetween(12, 120), sidePx * random.between(-0.5, 0.5)];
  return (x, y) => halfPx - Math.abs((x - sidePx / 2) * cos + (y - sidePx / 2) * sin - middlePx);
}

function rough(depthAt: Depth, edgePx: number, random: Random): Gains {
  const tone = random.chance(0.8) ? random.between(0.62, 1) : random.between(1, 1.25);
  const fleckPx = random.between(1.4, 3.6);
  const [flecks, clumps, crowding] = [fleckPx, 2.7 * fleckPx, 70].map((px) => smoothNoise(random, px));
  const [fewest, darkest] = [random.between(0.1, 0.9), random.between(0.15, 0.55)];
  const mottle = random.chance(0.3) ? 0 : random.logBetween(0.03, 0.2);
  // Spatter also flies past the edge.
  const beyond = random.pick([0, 0.3, 0.8]);
  return (x, y) => {
    const inside = clamp(0.5 + depthAt(x, y) / edgePx, 0, 1);
    const share = inside + beyond * (1 - inside);
    if (share === 0) return 1;
    const [fleck, clump, crowd] = [flecks(x, y), clumps(x, y), crowding(x, y)];
    const dark = darkest * Math.max(0, fleck + 0.3 * clump + 0.3 * crowd - fewest);
    const grain = mottle * (1 + 0.6 * crowd) * (fleck + 0.4 * clump) - dark;
    return (1 + (tone - 1) * inside) * (1 + share * grain);
  };
}
