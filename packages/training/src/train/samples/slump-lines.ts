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
const AROUND_PX = { visible: 3, unseen: 14 };

/**
 * Draws a shallow pit under even light, along one side of the powder. All that shows of it is the soft, dark crest of
 * each slide, in loops and zigzags. Pixels in `taken` are not powder.
 */
export function addSlumpLines(
  { width, height, data }: GreyImage,
  taken: Spans,
  random: Random,
): TrainingDefect[] {
  const isTaken = paintSpans(taken, new Uint8Array(data.length), width, 1);
  const [isAlongStroke, isFarSide] = [random.chance(0.65), random.chance(0.5)];
  const [lengthPx, breadthPx] = isAlongStroke ? [width, height] : [height, width];
  const [middlePx, halfPx] = [random.between(18, 75), random.between(14, 50)];
  const taper = random.between(-0.9, 0.9);
  const [loopPx, stretch] = [random.logBetween(11, 34), random.logBetween(1, 3.5)];
  const [coarse, fine, fading] = [loopPx, loopPx / 2.7, 60].map((sizePx) => smoothNoise(random, sizePx));
  const [ragged, slope] = [random.between(0.1, 0.45), random.between(0, 1.2) / loopPx];
  const [darkening, linePx] = [random.logBetween(0.11, 0.36), random.between(2, 6.5)];
  const step = random.between(-0.04, 0.04);
  // Most slides have a crest and a foot.
  const apart = random.chance(0.7) ? random.between(0.15, 0.45) : 0;
  // Lines and the hollows between them are as grainy as the powder that slid.
  const [grain, hollows] = [random.between(1, 2), loopPx / 1.5].map((sizePx) => smoothNoise(random, sizePx));
  const [graininess, mottle] = [random.between(0, 1.2), random.between(0, 0.7)];
  const groundAt = (along: number, inward: number): number =>
    coarse(along / stretch, inward) + ragged * fine(along / stretch, inward) + slope * (inward - middlePx);

  const lines = new SpanWriter();
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      const [along, across] = [isAlongStroke ? column : row, isAlongStroke ? row : column];
      const inward = isFarSide ? breadthPx - 1 - across : across;
      const reachPx = halfPx * (1 + taper * ((2 * along) / lengthPx - 1));
      const inside = clamp((reachPx - Math.abs(inward - middlePx)) / 8, 0, 1);
      if (inside === 0 || isTaken[at]) continue;
      const ground = groundAt(along, inward);
      const steepness = Math.hypot(
        groundAt(along + 1, inward) - ground,
        groundAt(along, inward + 1) - ground,
      );
      const fromLine = (Math.abs(ground) - apart) / Math.max(steepness, 0.25 / loopPx) / linePx;
      const line = inside * Math.exp(-fromLine * fromLine) * (1 + 0.6 * fading(along, inward));
      const hollow = inside * mottle * Math.max(0, hollows(along / stretch, inward));
      const shade = Math.max(line, hollow) * (1 + graininess * grain(along, inward));
      data[at] = Math.min(
        255,
        data[at] * (1 - darkening * shade + inside * step * Math.tanh(fromLine)) + 0.5,
      );
      if (line > 0.5) lines.add(row, column, column + 1, 1);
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
