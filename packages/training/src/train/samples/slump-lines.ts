import {
  clamp,
  dilateSpans,
  type GreyImage,
  paintSpans,
  type Spans,
  SpanWriter,
  subtractSpans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { TrainingDefect } from "./defect-labels.ts";
import { smoothNoise } from "./smooth-noise.ts";

/** The powder between the lines is disturbed too, but shows nothing. */
const AROUND_PX = { visible: 5, unseen: 20 };

/** The share of slumps whose crests are zigzags, and not loops. */
const ZIGZAGS = 0.65;

/** Where a slump lies: the distance of its middle from the side of the frame, and half its breadth. */
interface Band {
  middlePx: number;
  halfPx: number;
}

/** How much a place is on a crest, and how much it is shaded, each from 0 to about 1. */
type Crests = (along: number, inward: number) => [line: number, shade: number];

/**
 * Draws a shallow pit under even light, along one side of the powder. All that shows of it is the soft, dark crest of
 * each slide. Pixels in `taken` are not powder.
 */
export function addSlumpLines(
  { width, height, data }: GreyImage,
  taken: Spans,
  random: Random,
): TrainingDefect[] {
  const isTaken = paintSpans(taken, new Uint8Array(data.length), width, 1);
  const [isAlongStroke, isFarSide] = [random.chance(0.65), random.chance(0.5)];
  const [lengthPx, breadthPx] = isAlongStroke ? [width, height] : [height, width];
  const band = { middlePx: random.between(25, 80), halfPx: random.between(18, 55) };
  const taper = random.between(-0.9, 0.9);
  const crestsAt = random.chance(ZIGZAGS) ? zigzags(random, band) : loops(random, band);
  const darkening = random.logBetween(0.11, 0.38);
  // Lines and the hollows between them are as grainy as the powder that slid.
  const [grain, fading] = [random.between(1, 2), 60].map((sizePx) => smoothNoise(random, sizePx));
  const graininess = random.between(0, 1.2);

  const lines = new SpanWriter();
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      const [along, across] = [isAlongStroke ? column : row, isAlongStroke ? row : column];
      const inward = isFarSide ? breadthPx - 1 - across : across;
      const reachPx = band.halfPx * (1 + taper * ((2 * along) / lengthPx - 1));
      const inside = clamp((reachPx - Math.abs(inward - band.middlePx)) / 8, 0, 1);
      if (inside === 0 || isTaken[at]) continue;
      const [line, shade] = crestsAt(along, inward);
      const strength = inside * (1 + 0.6 * fading(along, inward));
      const dark = darkening * strength * shade * (1 + graininess * grain(along, inward));
      data[at] = clamp(data[at] * (1 - dark) + 0.5, 0, 255);
      if (strength * line > 0.45) lines.add(row, column, column + 1, 1);
    }
  }
  const [crests, grid] = [lines.finish(), { width, height, mmPerPx: 1 }];
  const [seen, near] = [AROUND_PX.visible, AROUND_PX.unseen].map((px) =>
    subtractSpans(dilateSpans(crests, grid, px), taken),
  );
  return [
    { kind: "short-feed" as const, spans: seen, visible: true },
    { kind: "short-feed" as const, spans: subtractSpans(near, seen), visible: false },
  ].filter(({ spans }) => spans.length > 0);
}

/** The contours of uneven ground, with hollows between them. */
function loops(random: Random, { middlePx }: Band): Crests {
  const [loopPx, stretch] = [random.logBetween(11, 34), random.logBetween(1, 3.5)];
  const [coarse, fine, hollows] = [1, 2.7, 1.5].map((finer) => smoothNoise(random, loopPx / finer));
  const [ragged, slope] = [random.between(0.1, 0.45), random.between(0, 1.2) / loopPx];
  const [linePx, mottle] = [random.between(2, 6.5), random.between(0, 0.7)];
  // Most slides have a crest and a foot.
  const apart = random.chance(0.7) ? random.between(0.15, 0.45) : 0;
  const groundAt = (along: number, inward: number): number =>
    coarse(along / stretch, inward) + ragged * fine(along / stretch, inward) + slope * (inward - middlePx);
  return (along, inward) => {
    const ground = groundAt(along, inward);
    const steepness = Math.hypot(groundAt(along + 1, inward) - ground, groundAt(along, inward + 1) - ground);
    const fromLine = (Math.abs(ground) - apart) / Math.max(steepness, 0.25 / loopPx) / linePx;
    const line = Math.exp(-fromLine * fromLine);
    return [line, Math.max(line, mottle * hollows(along / stretch, inward))];
  };
}

/** Straight breaks that meet in cusps. Each is sharp on one side and fades on the other, and some face the lamp. */
function zigzags(random: Random, { middlePx, halfPx }: Band): Crests {
  const [lean, side] = [random.between(-0.6, 0.6), random.pick([1, 1, -1])];
  const [edgePx, tailPx] = [random.between(1.3, 3.5), random.logBetween(2, 10)];
  const [ragged, raggedPx] = [smoothNoise(random, random.between(5, 11)), random.between(0.5, 4)];
  const facing = random.between(-0.7, 0.7);
  const crests = Array.from({ length: random.integer(1, 4) }, () => {
    const toothPx = random.logBetween(9, 45);
    const [insetPx, depthPx] = [
      middlePx + halfPx * random.between(-0.7, 0.7),
      toothPx * random.between(0.25, 0.9),
    ];
    const corners = Array.from({ length: 32 }, () => insetPx + depthPx * random.between(-1, 1));
    const shades = corners.map(() => (random.chance(0.2) ? 0.15 : random.between(0.7, 1.15)));
    return { toothPx, corners, shades, start: 64 + 32 * random.next() };
  });
  return (along, inward) => {
    const moved = inward + raggedPx * ragged(along, inward);
    let [line, shade] = [0, 0];
    for (const { toothPx, corners, shades, start } of crests) {
      const place = start + (along + lean * inward) / toothPx;
      const [from, to] = [Math.floor(place) & 31, (Math.floor(place) + 1) & 31];
      const slope = (corners[to] - corners[from]) / toothPx;
      const offPx =
        (side * (moved - corners[from] - slope * toothPx * (place % 1))) / Math.sqrt(1 + slope ** 2);
      const own = shades[from] * (1 + facing * clamp(slope, -1, 1));
      const dark = own * Math.exp(offPx > 0 ? -((offPx / edgePx) ** 2) : offPx / tailPx);
      [line, shade] = [Math.max(line, dark), Math.min(1.4, shade + dark)];
    }
    return [line, shade];
  };
}
