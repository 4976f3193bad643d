import { clamp, countPixels, type Grid, median, medians, outlinePx, sumBy } from "@bedtwin/scene";
import { Alignment, type Displacement, fitDisplacement } from "./alignment.ts";
import type { EdgeProbe } from "./edges.ts";
import type { MeasuredPart } from "./measure-parts.ts";

const LAYERS = 10;
/** A larger error is a real deviation, and must not be absorbed into the camera's bias. */
const MAX_ALIGNMENT_MM = 1;
const MAX_AREA_FACTOR = 1.25;

/** The camera's steady error in area and position, learned from the first good layers. */
export class MeasurementBias {
  /** Seen area over planned area. */
  areaFactor = 1;
  /** The same error, as pixels gained for each pixel of outline. Thin walls feel that more than solids. */
  edgePx = 0;
  alignment: Alignment;
  readonly #grid: Grid;
  readonly #layers: { areaFactor: number; edgePx: number; displacement: Displacement }[] = [];

  constructor(grid: Grid) {
    this.#grid = grid;
    this.alignment = new Alignment(grid);
  }

  /** How many layers it has learned from. */
  get layers(): number {
    return this.#layers.length;
  }

  /** Takes one layer's sound parts, and the probes of their edges. */
  learn(parts: MeasuredPart[], probes: ReadonlyMap<number, EdgeProbe[]>): void {
    const layers = this.#layers;
    const shown = parts.filter(({ seen }) => seen.length > 0);
    if (layers.length === LAYERS || shown.length === 0) return;
    const total = (of: (part: MeasuredPart) => number): number => sumBy(shown, of);
    const seen = total((part) => countPixels(part.seen));
    const planned = total((part) => countPixels(part.planned));
    const edges = shown.flatMap(({ metrics }) => probes.get(metrics.id) ?? []);
    layers.push({
      areaFactor: seen / planned,
      edgePx: (seen - planned) / total((part) => outlinePx(part.planned)),
      displacement: fitDisplacement(edges, this.#grid),
    });

    const areaFactor = median(layers.map((layer) => layer.areaFactor));
    this.areaFactor = clamp(areaFactor, 1 / MAX_AREA_FACTOR, MAX_AREA_FACTOR);
    this.edgePx = clamp(median(layers.map((layer) => layer.edgePx)), -1, 1);
    const displacement = medians(layers.map((layer) => layer.displacement));
    this.alignment = new Alignment(this.#grid, displacement, MAX_ALIGNMENT_MM);
  }
}
