import type { Point } from "@bedtwin/scene";
import { type Axis, linesPath } from "./axis.ts";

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
  const lines: Point[][] = [];
  for (const { x, first, low, high, isJoined } of columns) {
    if (!isJoined) lines.push([]);
    const points = lines.at(-1)!;
    const [from, to] = first - low <= high - first ? [low, high] : [high, low];
    // A level stretch needs only its ends.
    if (points.at(-1)?.[1] === from && points.at(-2)?.[1] === from) points.pop();
    points.push([x, from]);
    if (to !== from) points.push([x, to]);
  }
  return linesPath(lines);
}
