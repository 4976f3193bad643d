import { sum } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";

/** Up to this many cases, every choice of signs is tried. Past it, as many choices are drawn. */
const EXACT_CASES = 14;
/** So that rounding does not break a tie. */
const TOLERANCE = 1e-9;

/**
 * One-sided permutation tests of paired differences, with a row for each measure and a column for each independent
 * case. If the two sides are alike, each case's differences could as well have had the other sign. Each p is the share
 * of those signs in which any measure leans as far above zero as this one does (Westfall and Young's max-T), so it
 * allows for all the measures, and measures that move together count as one.
 */
export function signFlipTest(differences: readonly (readonly number[])[]): number[] {
  const cases = [...(differences[0] ?? []).keys()].filter((at) => differences.some((row) => row[at] !== 0));
  const rows = differences.map((row) => {
    const length = Math.sqrt(sum(row.map((value) => value ** 2)));
    return cases.map((at) => row[at] / (length || 1));
  });
  const observed = rows.map((row) => sum(row));
  const isExact = cases.length <= EXACT_CASES;
  const draws = 2 ** Math.min(cases.length, EXACT_CASES);
  const random = new Random(0, "sign-flip");
  const reached = rows.map(() => 0);
  for (let draw = 0; draw < draws; draw++) {
    // The first draw flips nothing, so no p is 0.
    const signs = cases.map((_, at) =>
      (isExact ? (draw >> at) & 1 : draw > 0 && random.chance(0.5)) ? -1 : 1,
    );
    const largest = Math.max(
      ...rows.map((row) => row.reduce((total, value, at) => total + signs[at] * value, 0)),
    );
    for (const [at, value] of observed.entries()) if (largest >= value - TOLERANCE) reached[at]++;
  }
  return reached.map((count, at) => (observed[at] > 0 ? count / draws : 1));
}
