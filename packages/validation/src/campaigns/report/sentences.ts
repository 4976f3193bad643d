import type { PodCurve } from "../curves.ts";
import type { Figures } from "../estimates.ts";
import { type MeasureName, MEASURES } from "../measures/measures.ts";
import type { Difference, MonitorSummary } from "../summary.ts";
import { figure, intervalText, pText, valueText } from "../words.ts";

export const CAVEAT =
  "This is simulated evidence: every frame was drawn by bedtwin's twin, and a real camera is harder to read. " +
  "The shipped model's scores on real frames are in docs/model.md.";

/** Such as "Time to verdict: 41.0 ms (38.2 to 43.9)". */
export function describeMeasure(name: MeasureName, measured: Figures): string {
  const interval = intervalText(name, measured);
  return `${MEASURES[name].title}: ${valueText(name, measured.value)}${interval && ` (${interval})`}`;
}

/** Such as "Good builds stopped: 2.0% against 14.0%, better (p 0.031)". */
export function describeDifference(
  { measure, better, adjustedP }: Difference,
  first: MonitorSummary,
  second: MonitorSummary,
): string {
  const values = [first, second].map(({ measures }) => valueText(measure, measures[measure].value));
  const verdict = better ? (better === "first" ? "better" : "worse") : "not significant";
  return `${MEASURES[measure].title}: ${values.join(" against ")}, ${verdict} (p ${pText(adjustedP)})`;
}

/** The figures of a curve and the method of their bound, or undefined if the trials show none. */
export function describeCurve({ pod }: PodCurve): string | undefined {
  if (pod.fitted)
    return `a90/95 ${figure(pod.a9095)} mm (${pod.method.split(",")[0]}), a90 ${figure(pod.a90)}, a50 ${figure(pod.a50)}`;
  const { size, hits } = pod.demonstrated ?? {};
  return size === undefined ? undefined : `a90/95 at most ${figure(size)} mm (binomial, ${hits} of ${hits})`;
}
