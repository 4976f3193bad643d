import { median, quantile } from "@bedtwin/scene";
import type { LogImage } from "./downscale.ts";

/** A line is compared with those this many pixels to either side. */
const GAP_PX = 4;
/** The share of the bed at each edge that is left out, as it may show a wall. */
const MARGIN = 0.08;
/** A streak stands out this many times from the lines beside it. The even ripple of a hopping blade does not. */
const STANDS_OUT = 6;
/** Streaks along one axis must stand out this many times as much as any along the other. */
const CLEARLY = 1.5;

/** The axis of the streaks that a blade has left on beds seen from above. Undefined if they show none clearly. */
export function axisOfStreaks(beds: LogImage[]): "x" | "y" | undefined {
  const alongX = beds.map(({ width, height, data }) =>
    strongestLine(width, height, (along, across) => data[across * width + along]),
  );
  const alongY = beds.map(({ width, height, data }) =>
    strongestLine(height, width, (along, across) => data[along * width + across]),
  );
  const [x, y] = [alongX, alongY].map((strengths) => Math.max(...strengths));
  if (Math.max(x, y) < Math.max(STANDS_OUT, CLEARLY * Math.min(x, y))) return undefined;
  return x > y ? "x" : "y";
}

/** How far the strongest thin line stands out from the usual. A median along each leaves out the parts that it crosses. */
function strongestLine(
  length: number,
  span: number,
  level: (along: number, across: number) => number,
): number {
  const [first, start] = [span, length].map((side) => Math.max(GAP_PX, Math.floor(MARGIN * side)));
  const [before, after] = [0, 1].map(() => new Float32Array(length - 2 * start));
  const third = Math.floor(before.length / 3);
  const thirds = [0, third, 2 * third];
  const contrasts: number[] = [];
  for (let across = first; across < span - first; across++) {
    for (let at = 0; at < before.length; at++) {
      const here = level(start + at, across);
      before[at] = here - level(start + at, across - GAP_PX);
      after[at] = here - level(start + at, across + GAP_PX);
    }
    // An edge of the light differs from one side only, and a row of parts does not run the whole way.
    const medians = [before, after].flatMap((side) =>
      thirds.map((from) => median(side.subarray(from, from + third))),
    );
    const isLine = medians.every((each) => each > 0) || medians.every((each) => each < 0);
    contrasts.push(isLine ? Math.min(...medians.map(Math.abs)) : 0);
  }
  // A median of whole greys is often exactly 0.
  return Math.max(...contrasts) / (quantile(contrasts, 0.85) + 0.003);
}
