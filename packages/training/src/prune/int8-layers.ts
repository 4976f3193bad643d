import { TensorProto_DataType as DataType } from "onnx-buf";
import type { Graph, Value } from "../train/graph/graph.ts";
import { type Filter, InferenceLayers, type ImageTensor } from "../train/graph/inference-layers.ts";
import type { ConvSpec } from "../train/graph/layers.ts";
import { surveyOf } from "../train/networks/architecture.ts";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";

/** The least and the greatest value that a feature map's bytes can hold. */
export type QuantisationRange = [least: number, most: number];

/** Weights use seven bits, as pairs of eight-bit products overflow on processors without VNNI. */
const WEIGHT_STEPS = 63;

/** The runtime's kernels on bytes keep the channels last, and each change of layout is a pass over a whole map. */
const CHANNELS_LAST = { perm: [0, 2, 3, 1] };
const CHANNELS_FIRST = { perm: [0, 3, 1, 2] };

/**
 * Layers in ONNX's quantise-and-dequantise form, which the runtime fuses into kernels on bytes. The convolutions on the
 * image and those of the heads stay floats: grain is finer than a byte's step, and rounded heads lose small lumps.
 */
export class Int8Layers extends InferenceLayers {
  readonly #graph: Graph;
  readonly #rangeOf: (value: Value, index: number) => QuantisationRange | undefined;
  readonly #onImage: Set<string>;
  readonly #ofHeads: Set<string>;
  /** The heads that give a map of one image, cell by cell. */
  readonly #ofMaps: Set<string>;
  readonly #exact = new Set<ImageTensor>();
  readonly #rounded = new Map<ImageTensor, ImageTensor>();
  readonly #ranges = new Map<ImageTensor, QuantisationRange | undefined>();
  readonly #bytes = new Map<ImageTensor, Value>();
  /** Maps of floats, with their channels last. */
  readonly #cells = new Map<ImageTensor, Value>();
  readonly #keepsFloats: boolean;
  #asked = 0;

  /**
   * `rangeOf` is asked about each map that becomes bytes, in order. With no answer, all stays floats. With `keepsFloats`
   * the file also holds the weights as they were, from which the model can be trained further and explained.
   */
  constructor(
    graph: Graph,
    model: NetworkWeights,
    rangeOf: (value: Value, index: number) => QuantisationRange | undefined,
    keepsFloats = false,
  ) {
    super(graph, model.weights);
    this.#keepsFloats = keepsFloats;
    const architecture = architectureOf(model);
    const [{ convs }, { patches }] = [surveyOf(architecture), architecture];
    this.#graph = graph;
    this.#rangeOf = rangeOf;
    this.#onImage = new Set(convs.filter(({ reads }) => reads[0]?.fixed).map(({ name }) => name));
    const heads = convs.filter(({ writes }) => writes.fixed);
    this.#ofHeads = new Set(heads.map(({ name }) => name));
    this.#ofMaps = new Set(heads.filter(({ kernel }) => kernel === 1 && !patches).map(({ name }) => name));
  }

  override conv(x: ImageTensor, spec: Omit<ConvSpec, "inputs">): ImageTensor {
    const isFloat = this.#onImage.has(spec.name);
    const input = isFloat ? x : this.#round(x);
    const isProduct = this.#ofMaps.has(spec.name) && this.#ranges.get(input)?.[0] === 0;
    const result = isProduct ? this.#headOnBytes(input, spec) : super.conv(input, spec);
    if (isFloat || this.#ofHeads.has(spec.name)) this.#exact.add(result);
    return result;
  }

  override add(a: ImageTensor, b: ImageTensor): ImageTensor {
    const onCells = this.#onCells("Add", a, b);
    if (onCells) return onCells;
    if (!this.#exact.has(a)) return super.add(this.#round(a), this.#round(b));
    const sum = super.add(a, b);
    this.#exact.add(sum);
    return sum;
  }

  override relu(x: ImageTensor): ImageTensor {
    const rectified = super.relu(x);
    if (this.#exact.has(x)) this.#exact.add(rectified);
    return rectified;
  }

  override multiply(a: ImageTensor, b: ImageTensor): ImageTensor {
    return this.#onCells("Mul", a, b) ?? super.multiply(a, b);
  }

  override concat(a: ImageTensor, b: ImageTensor): ImageTensor {
    return super.concat(this.#round(a), this.#round(b));
  }

  override double(x: ImageTensor): ImageTensor {
    const bytes = this.#round(x);
    const range = this.#ranges.get(bytes);
    if (!range) return this.#roundTo(super.double(bytes), range);
    // The runtime resizes bytes one at a time. With the channels last, whole cells and then whole rows can be copied.
    const graph = this.#graph;
    const cells = graph.op("Transpose", [this.#bytes.get(bytes)!], CHANNELS_LAST);
    const wide = graph.op("Concat", [cells, cells], { axis: 3 });
    const shape = graph.op("Mul", [graph.op("Shape", [cells]), graph.integers([1, 2, 2, 1])]);
    const doubled = graph.op("Reshape", [graph.op("Concat", [wide, wide], { axis: 2 }), shape]);
    return this.#fromBytes(x, graph.op("Transpose", [doubled], CHANNELS_FIRST), range);
  }

  override pool(x: ImageTensor, options?: { unpadded: boolean }): ImageTensor {
    const bytes = this.#round(x);
    return this.#roundTo(super.pool(bytes, options), this.#ranges.get(bytes));
  }

  protected override stored(filter: Filter, input: ImageTensor): [weight: Value, bias: Value] {
    const { name, weight, bias, shape } = filter;
    const range = this.#ranges.get(input);
    if (!range || this.#ofHeads.has(name)) return super.stored(filter, input);
    if (this.#keepsFloats) super.stored(filter, input);
    const each = weight.length / bias.length;
    const scales = bias.map((_, output) => {
      const own = weight.subarray(output * each, (output + 1) * each);
      return own.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6) / WEIGHT_STEPS;
    });
    const biasScales = scales.map((scale) => scale * stepOf(range));
    const graph = this.#graph;
    const bytes = roundedWeights(weight, scales);
    const sums = Int32Array.from(bias, (value, at) => Math.round(value / biasScales[at]));
    const zeros = graph.constant(new Int8Array(bias.length));
    return [
      graph.op("DequantizeLinear", [graph.constant(bytes, shape), graph.constant(scales), zeros], {
        axis: 0,
      }),
      graph.op("DequantizeLinear", [graph.constant(sums), graph.constant(biasScales)], { axis: 0 }),
    ];
  }

  /** As a matrix product, which reads the bytes as they lie. */
  #headOnBytes(x: ImageTensor, spec: Omit<ConvSpec, "inputs">): ImageTensor {
    const [graph, { outputs }] = [this.#graph, spec];
    const [weight, bias] = super.stored(this.filterOf(x, spec), x);
    const cells = graph.op("Transpose", [this.#bytes.get(x)!], CHANNELS_LAST);
    const rows = graph.op("Cast", [graph.reshape(cells, [-1, x.channels])], { to: DataType.FLOAT });
    const alpha = { float: stepOf(this.#ranges.get(x)!) };
    const logits = graph.op("Gemm", [rows, graph.reshape(weight, [outputs, -1]), bias], { transB: 1, alpha });
    const size = graph.op("Slice", [graph.op("Shape", [cells]), graph.integers([0]), graph.integers([3])]);
    const shape = graph.op("Concat", [size, graph.integers([outputs])], { axis: 0 });
    return this.#fromCells(outputs, graph.op("Reshape", [logits, shape]));
  }

  /** Combines two maps of floats with their channels last, if one of them is laid out so already. */
  #onCells(operator: string, ...maps: ImageTensor[]): ImageTensor | undefined {
    if (!maps.some((map) => this.#cells.has(map))) return undefined;
    const graph = this.#graph;
    const cells = maps.map(
      (map) => this.#cells.get(map) ?? graph.op("Transpose", [map.value], CHANNELS_LAST),
    );
    return this.#fromCells(maps[0].channels, graph.op(operator, cells));
  }

  #fromCells(channels: number, cells: Value): ImageTensor {
    const map = { channels, value: this.#graph.op("Transpose", [cells], CHANNELS_FIRST) };
    this.#cells.set(map, cells);
    return map;
  }

  /** Maps are rounded where they are read, so that a ReLU comes first and costs nothing. */
  #round(x: ImageTensor): ImageTensor {
    if (this.#ranges.has(x)) return x;
    if (!this.#rounded.has(x)) this.#rounded.set(x, this.#roundTo(x, this.#rangeOf(x.value, this.#asked++)));
    return this.#rounded.get(x)!;
  }

  #roundTo(x: ImageTensor, range: QuantisationRange | undefined): ImageTensor {
    if (!range) {
      const same = { ...x };
      this.#ranges.set(same, range);
      return same;
    }
    const graph = this.#graph;
    const bytes = graph.op("QuantizeLinear", [x.value, ...this.#scaleOf(range)]);
    if (!this.#exact.has(x)) return this.#fromBytes(x, bytes, range);
    // Left to itself, the runtime would change the first map's layout three times. The reshape holds it to one.
    const cells = graph.reshape(graph.op("Transpose", [bytes], CHANNELS_LAST), [0, 0, 0, -1]);
    return this.#fromBytes(x, graph.op("Transpose", [cells], CHANNELS_FIRST), range);
  }

  #fromBytes({ channels }: ImageTensor, bytes: Value, range: QuantisationRange): ImageTensor {
    const map = { channels, value: this.#graph.op("DequantizeLinear", [bytes, ...this.#scaleOf(range)]) };
    this.#ranges.set(map, range);
    this.#bytes.set(map, bytes);
    return map;
  }

  #scaleOf(range: QuantisationRange): [step: number, zero: Value] {
    return [stepOf(range), this.#graph.constant(Uint8Array.of(Math.round(-range[0] / stepOf(range))), [])];
  }
}

/** Each weight's rounding error goes to the next, so that a filter's answer to an even area stays what it was. */
function roundedWeights(weight: Float32Array, scales: Float32Array): Int8Array {
  const each = weight.length / scales.length;
  let carried = 0;
  return Int8Array.from(weight, (value, at) => {
    const wanted = value / scales[Math.floor(at / each)] + (at % each === 0 ? 0 : carried);
    carried = wanted - Math.round(wanted);
    return Math.round(wanted);
  });
}

function stepOf([least, most]: QuantisationRange): number {
  return Math.fround((most - least) / 255);
}
