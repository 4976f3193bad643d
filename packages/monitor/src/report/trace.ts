import type { Axis } from "./axis.ts";

/** A value for each of some layers, or NaN. */
export type LayerSeries = (layer: number) => number;

/** Layers are gathered in columns this many units of the drawing wide. */
const COLUMN = 3;

/**
 * An SVG path along a curve, through layers in order. Each column keeps its lowest and its highest, so thousands of
 * layers stay small and no spike is lost. Layers without a value break the line where the break can be seen.
 */
export function tracePath(
  layers: readonly number[],
  curve: LayerSeries,
  xOf: Axis["place"],
  yOf: Axis["place"],
): string {
  const columns: { x: number; first: number; low: number; high: number; isJoined: boolean }[] = [];
  let lastLayer = -Infinity;
  for (const layer of layers) {
    const value = curve(layer);
    if (Number.isNaN(value)) continue;
    const x = xOf(layer);
    const y = yOf(value);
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
