import {
  clamp,
  countPixels,
  type GreyImage,
  NOTHING,
  paintSpans,
  SpanWriter,
  uniteSpans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { TrainingFrame } from "./training-frames.ts";

/** A value for each place, from about -1 to 1. */
type Field = (x: number, y: number) => number;

/**
 * The frame with a patch of arbitrary sharp pattern on its powder, labelled as an anomaly. No cause in the twin makes
 * such a patch. It teaches the network that powder can be disturbed in ways that it has not seen.
 */
export function withUnnamedMark(frame: TrainingFrame, random: Random): TrainingFrame {
  const { width, height } = frame.bed;
  const [centreX, centreY] = [width * random.next(), height * random.next()];
  const lengthPx = random.logBetween(8, 90);
  const breadthPx = Math.max(4, lengthPx * random.logBetween(0.15, 1));
  const [cos, sin] = direction(random);
  const [outline, pattern] = [waves(random, 2 * lengthPx), randomPattern(random)];
  const strength = Math.max(random.logBetween(0.08, 0.6), 5 * grainOf(frame.bed));

  const taken = uniteSpans([frame.notBed ?? NOTHING, ...frame.defects.map(({ spans }) => spans)]);
  const isTaken = paintSpans(taken, new Uint8Array(width * height), width, 1);
  const data = frame.bed.data.slice();
  const [patch, plain] = [new SpanWriter(), new SpanWriter()];
  for (let row = 0; row < height; row++) {
    for (let column = 0, at = row * width; column < width; column++, at++) {
      const [x, y] = [column - centreX, row - centreY];
      const distance = Math.sqrt(
        ((x * cos + y * sin) / lengthPx) ** 2 + ((y * cos - x * sin) / breadthPx) ** 2,
      );
      if (distance > 1.4 || isTaken[at]) continue;
      const inside = clamp(4 * (1 + 0.4 * outline(x, y) - distance), 0, 1);
      if (inside === 0) continue;
      const change = inside * pattern(x, y);
      data[at] = Math.min(255, data[at] * Math.exp(strength * change) + 0.5);
      (Math.abs(change) > 0.5 ? plain : patch).add(row, column, column + 1, 1);
    }
  }
  const marks = [
    { kind: "anomaly" as const, spans: plain.finish(), visible: true },
    { kind: "anomaly" as const, spans: patch.finish(), visible: false },
  ];
  if (countPixels(marks[0].spans) < 30) return frame;
  return {
    ...frame,
    bed: { width, height, data },
    defects: [...frame.defects, ...marks.filter(({ spans }) => spans.length > 0)],
  };
}

/** Rough ground under a low lamp, cracks with a lit side, or terraces. */
function randomPattern(random: Random): Field {
  const style = random.pick(["rough", "cracks", "terraces"]);
  const ground = waves(random, style === "rough" ? random.logBetween(5, 20) : random.logBetween(18, 70));
  const [across, down] = direction(random);
  const sharpness = random.between(4, 10);
  if (style === "rough") return (x, y) => clamp(2.5 * ground(x, y) - 0.2, -1.4, 0.9);
  const crack = (x: number, y: number): number => Math.max(0, 1 - sharpness * Math.abs(ground(x, y)));
  if (style === "cracks") return (x, y) => 0.5 * crack(x + 2 * across, y + 2 * down) - 1.3 * crack(x, y);
  const step = (x: number, y: number): number => Math.round(0.4 * sharpness * ground(x, y));
  return (x, y) => clamp(step(x + 2 * across, y + 2 * down) - step(x, y), -1, 0.7);
}

/** A sum of waves of about this length, in all directions. */
function waves(random: Random, lengthPx: number): Field {
  const all = Array.from({ length: 7 }, () => {
    const perPx = (2 * Math.PI) / (lengthPx * random.logBetween(0.5, 2));
    const [across, down] = direction(random);
    return { perX: across * perPx, perY: down * perPx, phase: random.between(0, 2 * Math.PI) };
  });
  return (x, y) =>
    all.reduce((sum, { perX, perY, phase }) => sum + Math.sin(perX * x + perY * y + phase), 0) / 4;
}

function direction(random: Random): [cos: number, sin: number] {
  const angle = random.between(0, 2 * Math.PI);
  return [Math.cos(angle), Math.sin(angle)];
}

/** The mean step between neighbours in the middle row, as a share of their grey. */
function grainOf({ width, height, data }: GreyImage): number {
  const line = data.subarray((height >> 1) * width, ((height >> 1) + 1) * width);
  return (
    line.reduce((sum, grey, at) => sum + Math.abs(grey - (line[at + 1] ?? grey)) / (grey + 10), 0) / width
  );
}
