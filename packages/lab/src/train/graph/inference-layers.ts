import type { Graph, Value } from "./graph.ts";
import { type ConvSpec, type Features, type Layers, POOL, type Weights, windowOf } from "./layers.ts";

/** A tensor of [images, channels, height, width]. */
export interface Planes extends Features {
  value: Value;
}

/** A convolution's numbers, as ONNX lays them out. */
export interface Filter {
  name: string;
  weight: Float32Array;
  bias: Float32Array;
  shape: number[];
}

/** Layers as plain ONNX convolutions with fixed weights, which any runtime can load and fuse. */
export class InferenceLayers implements Layers<Planes> {
  readonly #graph: Graph;
  readonly #weights: Weights;
  readonly #store: "constant" | "halved";

  constructor(graph: Graph, weights: Weights, halved = false) {
    this.#store = halved ? "halved" : "constant";
    this.#graph = graph;
    this.#weights = weights;
  }

  conv(x: Planes, spec: Omit<ConvSpec, "inputs">): Planes {
    const { name, outputs, kernel, depthwise } = spec;
    const graph = this.#graph;
    const inputs = depthwise ? 1 : x.channels;
    const trained = this.#weights[`${name}.weight`];
    const weight = trained.map((_, at) => trained[trainedIndex(at, { inputs, outputs, kernel })]);
    const bias = this.#weights[`${name}.bias`];
    const operands = [
      x.value,
      ...this.stored({ name, weight, bias, shape: [outputs, inputs, kernel, kernel] }, x),
    ];
    const attributes = { ...windowOf(spec), ...(depthwise && { group: outputs }) };
    return { value: graph.op("Conv", operands, attributes), channels: outputs };
  }

  relu(x: Planes): Planes {
    return { ...x, value: this.#graph.op("Relu", [x.value]) };
  }

  add(a: Planes, b: Planes): Planes {
    return { ...a, value: this.#graph.op("Add", [a.value, b.value]) };
  }

  multiply(a: Planes, b: Planes): Planes {
    return { ...a, value: this.#graph.op("Mul", [a.value, b.value]) };
  }

  double(x: Planes): Planes {
    const nearest = { mode: "nearest", coordinate_transformation_mode: "asymmetric", nearest_mode: "floor" };
    const scales = this.#graph.constant(Float32Array.of(1, 1, 2, 2));
    return { ...x, value: this.#graph.op("Resize", [x.value, "", scales], nearest) };
  }

  pool(x: Planes, options?: { unpadded: boolean }): Planes {
    return { ...x, value: this.#graph.op("MaxPool", [x.value], windowOf({ ...POOL, ...options })) };
  }

  concat(a: Planes, b: Planes): Planes {
    const value = this.#graph.op("Concat", [a.value, b.value], { axis: 1 });
    return { value, channels: a.channels + b.channels };
  }

  average(x: Planes): Planes {
    return { ...x, value: this.#graph.op("GlobalAveragePool", [x.value]) };
  }

  mark(_: string, x: Planes): Planes {
    return x;
  }

  /** Puts a convolution's weights and bias into the graph. */
  protected stored({ name, weight, bias, shape }: Filter, _input: Planes): [weight: Value, bias: Value] {
    const graph = this.#graph;
    return [
      graph[this.#store](weight, shape, `${name}.weight`),
      graph.constant(bias, [bias.length], `${name}.bias`),
    ];
  }
}

/** Where a weight of an ONNX convolution, which go by output, input and tap, lies in `Weights`. */
export function trainedIndex(
  at: number,
  { inputs, outputs, kernel }: Pick<ConvSpec, "inputs" | "outputs" | "kernel">,
): number {
  const taps = kernel * kernel;
  const [tap, input] = [at % taps, Math.floor(at / taps) % inputs];
  return (tap * inputs + input) * outputs + Math.floor(at / taps / inputs);
}
