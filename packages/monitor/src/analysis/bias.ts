import type { Point } from "@bedtwin/scene";
import type { MeasuredPart } from "./metrics.ts";

const LAYERS = 10;
/** An error beyond these is no bias of the camera, and must not be learned away. */
const MAX_OFFSET_MM = 1;
const MAX_AREA_FACTOR = 1.25;

/** The camera's steady error in area and position, learned from the first layers that show a part. */
export class Bias {
  /** Seen area over planned area. */
  areaFactor = 1;
  /** Where metal appears, from where it was planned. */
  offsetMm: Point = [0, 0];
  readonly #layers: { areaFactor: number; offsetMm: Point }[] = [];

  learn(parts: MeasuredPart[]): void {
    if (this.#layers.length === LAYERS) return;
    const seen = parts.filter((part) => part.offsetMm !== null);
    if (seen.length === 0) return;
    const total = (area: "areaMm2" | "referenceAreaMm2"): number =>
      seen.reduce((sum, part) => sum + part.metrics[area], 0);
    this.#layers.push({
      areaFactor: total("areaMm2") / total("referenceAreaMm2"),
      offsetMm: medianPoint(seen.map((part) => part.offsetMm!)),
    });

    const areaFactor = median(this.#layers.map((layer) => layer.areaFactor));
    this.areaFactor = Math.min(MAX_AREA_FACTOR, Math.max(1 / MAX_AREA_FACTOR, areaFactor));
    const [x, y] = medianPoint(this.#layers.map((layer) => layer.offsetMm));
    const excess = Math.max(1, Math.hypot(x, y) / MAX_OFFSET_MM);
    this.offsetMm = [x / excess, y / excess];
  }
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function medianPoint(points: Point[]): Point {
  return [median(points.map(([x]) => x)), median(points.map(([, y]) => y))];
}
