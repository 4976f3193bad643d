import { number } from "@bedtwin/scene";

export interface Axis {
  /** Whole units of the drawing, which keeps paths short. */
  place(value: number): number;
  ticks: { at: number; label: string }[];
}

/** Lays values from `low` to `high` between two places. With `widen`, the ends move out to round numbers. */
export function axisOf(
  low: number,
  high: number,
  [from, to]: [number, number],
  ticks: number,
  widen = false,
): Axis {
  if (!(high > low)) high = low + 1;
  const rough = (high - low) / ticks;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999)!;
  const [first, last] = widen
    ? [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)]
    : [Math.ceil(low / step), Math.floor(high / step + 1e-9)];
  const [start, end] = widen ? [first * step, last * step] : [low, high];
  const place = (value: number): number => Math.round(from + ((value - start) / (end - start)) * (to - from));
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  const values = Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
  return { place, ticks: values.map((value) => ({ at: place(value), label: number(value, digits) })) };
}

/** Joins stretches of an axis that overlap once drawn, and makes each wide enough to be seen. */
export function bars(stretches: [from: number, to: number][], least: number): { x: number; width: number }[] {
  const joined: { x: number; width: number }[] = [];
  for (const [from, to] of stretches.toSorted((a, b) => a[0] - b[0])) {
    const width = Math.max(least, to - from);
    const x = Math.round((from + to - width) / 2);
    const last = joined.at(-1);
    if (last && x <= last.x + last.width) last.width = Math.max(last.width, x + width - last.x);
    else joined.push({ x, width });
  }
  return joined;
}
