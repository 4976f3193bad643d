import type { PartMetrics } from "../result.ts";

export type PartMetricName = Exclude<keyof PartMetrics, "id">;

/** One part's metrics over a build. They are columns of numbers, as a full plate of a tall build has millions. */
export class Measurements {
  readonly #length: number;
  readonly #columns: Partial<Record<keyof PartMetrics, Float64Array>> = {};
  #layers?: number[];

  constructor(lastLayer: number) {
    this.#length = lastLayer + 1;
  }

  /** Those in which it was measured, in order. */
  get layers(): readonly number[] {
    if (this.#layers) return this.#layers;
    this.#layers = [];
    for (let layer = 1; layer < this.#length; layer++) if (this.has(layer)) this.#layers.push(layer);
    return this.#layers;
  }

  has(layer: number): boolean {
    return this.#column("id")[layer] > 0;
  }

  /** By layer, with NaN where it is unknown. */
  of(measure: PartMetricName): Float64Array {
    return this.#column(measure);
  }

  /** The first of its layers in which something is greatest. NaN counts as least. */
  peak(valueAt: (layer: number) => number): number {
    let [peak, most] = [this.layers[0], -Infinity];
    for (const layer of this.layers) if (valueAt(layer) > most) [peak, most] = [layer, valueAt(layer)];
    return peak;
  }

  set(layer: number, metrics: PartMetrics): void {
    for (const name in metrics)
      this.#column(name as PartMetricName)[layer] = metrics[name as PartMetricName] ?? NaN;
    this.#layers = undefined;
  }

  delete(layer: number): void {
    for (const column of Object.values(this.#columns)) column[layer] = NaN;
    this.#layers = undefined;
  }

  #column(name: keyof PartMetrics): Float64Array {
    return (this.#columns[name] ??= new Float64Array(this.#length).fill(NaN));
  }
}
