import type { Axis } from "./axis.ts";

export type Sample = [layer: number, value: number | null];

/** Samples are gathered in columns this many units of the drawing wide. */
const COLUMN = 3;

/**
 * An SVG path through samples in order of layer. Each column keeps its lowest and its highest, so thousands of
 * layers stay small and no spike is lost. Layers without a value break the line where the break can be seen.
 */
export function tracePath(samples: readonly Sample[], xOf: Axis["place"], yOf: Axis["place"]): string {
  const columns: { x: number; first: number; low: number; high: number; isJoined: boolean }[] = [];
  let lastLayer = -Infinity;
  for (const [layer, value] of samples) {
    if (value === null) continue;
    const [x, y] = [xOf(layer), yOf(value)];
    const column = columns.at(-1);
    if (column && x - column.x < COLUMN) {
      column.low = Math.min(column.low, y);
      column.high = Math.max(column.high, y);
    } else columns.push({ x, first: y, low: y, high: y, isJoined: layer === lastLayer + 1 });
    lastLayer = layer;
  }
  let [path, penX, penY] = ["", 0, 0];
  for (const { x, first, low, high, isJoined } of columns) {
    const [from, to] = Math.abs(first - low) <= Math.abs(first - high) ? [low, high] : [high, low];
    // A stroke of no length is drawn as a dot, so a lone layer shows.
    path += isJoined ? `l${x - penX} ${from - penY}` : `M${x} ${from}h0`;
    if (to !== from) path += `v${to - from}`;
    [penX, penY] = [x, to];
  }
  return path.replaceAll(
    /(l(\d+) 0)\1+/g,
    (run, one: string, step: string) => `h${(run.length / one.length) * Number(step)}`,
  );
}
