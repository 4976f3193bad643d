import type { Point } from "@bedtwin/scene";
import { scaleLinear, scaleLog } from "d3-scale";
import { curveLinearClosed, line } from "d3-shape";

export interface Axis {
  /** In whole units of the drawing, which keeps paths short. */
  place(value: number): number;
  ticks: { at: number; label: string }[];
}

/** Lays values from `low` to `high` between two places. With `widen`, the ends move out to round numbers. */
export function axisOf(
  low: number,
  high: number,
  range: [number, number],
  ticks: number,
  widen = false,
): Axis {
  const place = scaleLinear([low, high > low ? high : low + 1], range).rangeRound(range);
  if (widen) place.nice(ticks);
  const format = place.tickFormat(ticks);
  return { place, ticks: place.ticks(ticks).map((value) => ({ at: place(value), label: format(value) })) };
}

/** As `axisOf`, with ticks at whole layers only. */
export function layerAxisOf(bottom: number, top: number, range: [number, number], ticks: number): Axis {
  return axisOf(bottom, top, range, Math.max(1, Math.min(ticks, top - bottom)));
}

export function logAxisOf(low: number, high: number, range: [number, number], ticks: number): Axis {
  const place = scaleLog([low, high], range).rangeRound(range);
  // The format is empty for the ticks that would crowd the others.
  const format = place.tickFormat(ticks, "~g");
  const all = place.ticks(ticks).map((value) => ({ at: place(value), label: format(value) }));
  return { place, ticks: all.filter(({ label }) => label !== "") };
}

const openLine = line();
const closedLine = line().curve(curveLinearClosed);

/** One SVG path of separate lines. A line of one point shows as a dot, given round caps. */
export function linesPath(lines: Point[][]): string {
  return lines.map((points) => openLine(points) ?? "").join("");
}

/** Lines across a plot, or marks along its edge: one at each tick of an axis, drawn `along` x or y. */
export function ticksPath({ ticks }: Axis, along: "x" | "y", from: number, to: number): string {
  return linesPath(
    ticks.map(({ at }) => [from, to].map((end): Point => (along === "x" ? [end, at] : [at, end]))),
  );
}

/** A bar for each stretch of the x axis. Those that overlap once drawn are joined, and each is `least` wide. */
export function barsPath(
  stretches: [from: number, to: number][],
  least: number,
  top: number,
  bottom: number,
): string {
  const bars: { left: number; right: number }[] = [];
  for (const [from, to] of stretches.toSorted((a, b) => a[0] - b[0])) {
    const width = Math.max(least, to - from);
    const left = Math.round((from + to - width) / 2);
    const last = bars.at(-1);
    if (last && left <= last.right) last.right = Math.max(last.right, left + width);
    else bars.push({ left, right: left + width });
  }
  return bars
    .map(({ left, right }) =>
      closedLine([
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ]),
    )
    .join("");
}
