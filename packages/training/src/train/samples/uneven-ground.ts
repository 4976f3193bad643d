import { clamp, type GreyImage, paintSpans, type Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { smoothNoise } from "./smooth-noise.ts";

/** The share of builds with each kind of ground. */
const CHANCES = { roundPlate: 0.13, strip: 0.1, spatterField: 0.1 };

/** How far a place lies inside an area, in pixels. */
type Depth = (x: number, y: number) => number;

/**
 * Gives an area another tone and a coarser grain, as powder has over a round plate, on the floor beside it, or downwind
 * of a crowded build. Stale powder is darker and coarser too, but its edge is ragged and follows the stroke.
 * Pixels in `taken` are not powder.
 */
export function addUnevenGround(image: GreyImage, taken: Spans, random: Random): void {
  const [hasPlate, hasStrip, hasField] = Object.values(CHANCES).map((chance) => random.chance(chance));
  if (!hasPlate && !hasStrip && !hasField) return;
  const { width, data } = image;
  const isTaken = paintSpans(taken, new Uint8Array(data.length), width, 1);
  if (hasPlate) {
    const plate = disc(random, width, random.logBetween(150, 700));
    const isFloorRough = random.chance(0.3);
    roughen(image, isTaken, (x, y) => plate(x, y) * (isFloorRough ? -1 : 1), random.logBetween(1, 6), random);
  }
  if (hasStrip) roughen(image, isTaken, strip(random, width), random.logBetween(1, 10), random);
  if (hasField) {
    const field = disc(random, width, random.logBetween(80, 400));
    roughen(image, isTaken, field, random.between(40, 160), random);
  }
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

function roughen(
  { width, height, data }: GreyImage,
  isTaken: Uint8Array,
  depthAt: Depth,
  edgePx: number,
  random: Random,
): void {
  const tone = random.chance(0.8) ? random.between(0.62, 1) : random.between(1, 1.25);
  const fleckPx = random.between(1.4, 3.6);
  const [flecks, clumps, crowding] = [fleckPx, 2.7 * fleckPx, 70].map((px) => smoothNoise(random, px));
  const [fewest, darkest] = [random.between(0.1, 0.9), random.between(0.15, 0.55)];
  const mottle = random.chance(0.3) ? 0 : random.logBetween(0.03, 0.2);
  // Spatter also flies past the edge.
  const beyond = random.pick([0, 0.3, 0.8]);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const inside = clamp(0.5 + depthAt(x, y) / edgePx, 0, 1);
      const share = inside + beyond * (1 - inside);
      if (isTaken[at] || share === 0) continue;
      const [fleck, clump, crowd] = [flecks(x, y), clumps(x, y), crowding(x, y)];
      const dark = darkest * Math.max(0, fleck + 0.3 * clump + 0.3 * crowd - fewest);
      const rough = mottle * (1 + 0.6 * crowd) * (fleck + 0.4 * clump) - dark;
      data[at] = clamp(data[at] * (1 + (tone - 1) * inside) * (1 + share * rough) + 0.5, 0, 255);
    }
  }
}
