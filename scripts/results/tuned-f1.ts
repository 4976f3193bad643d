import { emptyConfusion, ratesOf, record } from "../../packages/training/src/confusion.ts";

/** One model's scores for one kind of defect in one frame. */
export interface ScoredFrame {
  kind: string;
  isPresent: boolean;
  scores: Float32Array;
  cellPx: number;
}

/** A kind is reported if its cells with this score cover so many pixels. */
interface Rule {
  score: number;
  pixels: number;
}

const RULES: Rule[] = [0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999].flatMap((score) =>
  Array.from({ length: 12 }, (_, doublings) => ({ score, pixels: 64 * 2 ** doublings })),
);

/** Each kind's rule is tuned on every other frame and scored on the rest, and then the halves change places. */
export function crossValidatedF1(frames: readonly ScoredFrame[]): number {
  const confusion = emptyConfusion(["false", "true"]);
  for (const kind of new Set(frames.map((frame) => frame.kind))) {
    const ofKind = frames.filter((frame) => frame.kind === kind).sort((a, b) => +a.isPresent - +b.isPresent);
    const halves = [0, 1].map((half) => ofKind.filter((_, at) => at % 2 === half));
    halves.forEach((tuning, half) => {
      const rule = bestRule(tuning);
      for (const frame of halves[1 - half])
        record(confusion, `${frame.isPresent}`, `${reports(rule, frame)}`);
    });
  }
  return ratesOf(confusion, ["true"]).f1;
}

/** The middle one of those that make fewest mistakes. */
function bestRule(frames: readonly ScoredFrame[]): Rule {
  const mistakes = RULES.map(
    (rule) => frames.filter((frame) => reports(rule, frame) !== frame.isPresent).length,
  );
  const best = RULES.filter((_, at) => mistakes[at] === Math.min(...mistakes));
  return best[best.length >> 1];
}

function reports({ score, pixels }: Rule, { scores, cellPx }: ScoredFrame): boolean {
  return scores.reduce((cells, each) => cells + +(each >= score), 0) * cellPx ** 2 >= pixels;
}
