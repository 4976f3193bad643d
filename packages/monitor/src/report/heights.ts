import { number } from "@bedtwin/scene";
import type { History } from "./history.ts";
import { range } from "./words.ts";

/** NaN where nobody has given the layers' thickness. */
export function heightMm({ build }: History, layer: number): number {
  return (layer * (build.job.layerUm ?? NaN)) / 1000;
}

export function hasHeights(history: History): boolean {
  return !Number.isNaN(heightMm(history, 1));
}

/** Such as " (1.20–1.38 mm)", to follow the layers' numbers. Empty if their thickness is unknown. */
export function heightNote(history: History, firstLayer: number, lastLayer = firstLayer): string {
  const [first, last] = [firstLayer, lastLayer].map((layer) => number(heightMm(history, layer), 2));
  return hasHeights(history) ? ` (${range(first, last)} mm)` : "";
}
