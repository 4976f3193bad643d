import type { Graph, Value } from "../train/graph/graph.ts";
import { type Filter, InferenceLayers, type ImageTensor } from "../train/graph/inference-layers.ts";
import type { ConvSpec } from "../train/graph/layers.ts";
import { surveyOf } from "../train/networks/architecture.ts";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";

/** The least and the greatest value that a feature map's bytes can hold. */
export type QuantisationRange = [least: number, most: number];

/** Weights use seven bits, as pairs of eight-bit products overflow on processors without VNNI. */
const WEIGHT_STEPS = 63;

/**
 * Layers in ONNX's quantise-and-dequantise form, which the runtime fuses into kernels on bytes. The convolutions on the
 * image and those of the heads stay floats: grain is finer than a byte's step, and a logit's sign must be exact.
 */
export class Int8Layers extends InferenceLayers {
  readonly #graph: Graph;
  readonly #rangeOf: (value: Value, index: number) => QuantisationRange | undefined;
  readonly #onImage: Set<string>;
  readonly #ofHeads: Set<string>;
  readonly #exact = new Set<ImageTensor>();
  readonly #rounded = new Map<ImageTensor, ImageTensor>();
  readonly #ranges = new Map<ImageTensor, QuantisationRange | undefined>();
  #asked = 0;

  /** `rangeOf` is asked about each map that becomes bytes, in order. With no answer, all stays floats. */
  constructor(
    graph: Graph,
    model: NetworkWeights,
    rangeOf: (value: Value, index: number) => QuantisationRange | undefined,
  ) {
    super(graph, model.weights);
    const { convs } = surveyOf(architectureOf(model));
    this.#graph = graph;
    this.#rangeOf = rangeOf;
    this.#onImage = new Set(convs.filter(({ reads }) => reads[0]?.fixed).map(({ name }) => name));
    this.#ofHeads = new Set(convs.filter(({ writes }) => writes.fixed).map(({ name }) => name));
  }

  override conv(x: ImageTensor, spec: Omit<ConvSpec, "inputs">): ImageTensor {
    const result = super.conv(this.#onImage.has(spec.name) ? x : this.#round(x), spec);
    if (this.#ofHeads.has(spec.name)) this.#exact.add(result);
    return result;
  }

  override add(a: ImageTensor, b: ImageTensor): ImageTensor {
    return this.#exact.has(a) ? super.add(a, b) : super.add(this.#round(a), this.#round(b));
  }

  override concat(a: ImageTensor, b: ImageTensor): ImageTensor {
    return super.concat(this.#round(a), this.#round(b));
  }

  override double(x: ImageTensor): ImageTensor {
    const bytes = this.#round(x);
    return this.#roundTo(super.double(bytes), this.#ranges.get(bytes));
  }

  override pool(x: ImageTensor, options?: { unpadded: boolean }): ImageTensor {
    const bytes = this.#round(x);
    return this.#roundTo(super.pool(bytes, options), this.#ranges.get(bytes));
  }

  protected override stored(filter: Filter, input: ImageTensor): [weight: Value, bias: Value] {
    const { name, weight, bias, shape } = filter;
    const range = this.#ranges.get(input);
    if (!range || this.#ofHeads.has(name)) return super.stored(filter, input);
    const each = weight.length / bias.length;
    const scales = bias.map((_, output) => {
      const own = weight.subarray(output * each, (output + 1) * each);
      return own.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6) / WEIGHT_STEPS;
    });
    const biasScales = scales.map((scale) => scale * stepOf(range));
    const graph = this.#graph;
    const bytes = Int8Array.from(weight, (value, at) => Math.round(value / scales[Math.floor(at / each)]));
    const sums = Int32Array.from(bias, (value, at) => Math.round(value / biasScales[at]));
    const zeros = graph.constant(new Int8Array(bias.length));
    return [
      graph.op("DequantizeLinear", [graph.constant(bytes, shape), graph.constant(scales), zeros], {
        axis: 0,
      }),
      graph.op("DequantizeLinear", [graph.constant(sums), graph.constant(biasScales)], { axis: 0 }),
    ];
  }

  /** Maps are rounded where they are read, so that a ReLU comes first and costs nothing. */
  #round(x: ImageTensor): ImageTensor {
    if (this.#ranges.has(x)) return x;
    if (!this.#rounded.has(x)) this.#rounded.set(x, this.#roundTo(x, this.#rangeOf(x.value, this.#asked++)));
    return this.#rounded.get(x)!;
  }

  #roundTo(x: ImageTensor, range: QuantisationRange | undefined): ImageTensor {
    const graph = this.#graph;
    const rounded = { ...x };
    this.#ranges.set(rounded, range);
    if (!range) return rounded;
    const zero = graph.constant(Uint8Array.of(Math.round(-range[0] / stepOf(range))), []);
    const bytes = graph.op("QuantizeLinear", [x.value, stepOf(range), zero]);
    rounded.value = graph.op("DequantizeLinear", [bytes, stepOf(range), zero]);
    return rounded;
  }
}

function stepOf([least, most]: QuantisationRange): number {
  return Math.fround((most - least) / 255);
}
