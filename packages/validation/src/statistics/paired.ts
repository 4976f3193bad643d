// Tests of two monitors on the same cases. `p` is two-sided.
import jStat from "jstat";
import { type Estimate, meanInterval, standardError } from "./intervals.ts";

/** McNemar's exact test, in which only the cases that the two disagree on count. */
export function pairedHits(
  a: readonly boolean[],
  b: readonly boolean[],
): { onlyA: number; onlyB: number; p: number } {
  const onlyA = a.filter((hit, at) => hit && !b[at]).length;
  const onlyB = b.filter((hit, at) => hit && !a[at]).length;
  const [fewer, more] = [Math.min(onlyA, onlyB), Math.max(onlyA, onlyB)];
  return { onlyA, onlyB, p: fewer === more ? 1 : Math.min(1, 2 * jStat.ibeta(0.5, more, fewer + 1)) };
}

/** Student's paired test of `a` less `b`. It takes two pairs at least. */
export function pairedDifference(
  a: readonly number[],
  b: readonly number[],
): { difference: Estimate; p: number } | undefined {
  const differences = a.map((value, at) => value - b[at]);
  const difference = meanInterval(differences);
  if (!difference) return undefined;
  const t = Math.abs(difference.value) / standardError(differences);
  // Differences that are all alike have no spread to test against, but their signs can be tested.
  if (!Number.isFinite(t)) return { difference, p: difference.value === 0 ? 1 : 2 ** (1 - a.length) };
  return { difference, p: 2 * jStat.studentt.cdf(-t, a.length - 1) };
}
