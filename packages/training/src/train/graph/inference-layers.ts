import type { Graph, Value } from "./graph.ts";
import { type ConvSpec, type Features, type Layers, POOL, type Weights, windowOf } from "./layers.ts";

/** A tensor of [images, channels, height, width]. */
export interface ImageTensor extends Features {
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
export class InferenceLayers implements Layers<ImageTensor> {
  readonly #graph: Graph;
  readonly #weights: Weights;
  readonly #store: "constant" | "halved";

  constructor(graph: Graph, weights: Weights, halved = false) {
    this.#store = halved ? "halved" : "constant";
    this.#graph = graph;
    this.#weights = weights;
  }

  conv(x: ImageTensor, spec: Omit<ConvSpec, "inputs">): ImageTensor {
    const { outputs, depthwise } = spec;
    const graph = this.#graph;
    const operands = [x.value, ...this.stored(this.filterOf(x, spec), x)];
    const attributes = { ...windowOf(spec), ...(depthwise && { group: outputs }) };
    return { value: graph.op("Conv", operands, attributes), channels: outputs };
  }

  relu(x: ImageTensor): ImageTensor {
    return { ...x, value: this.#graph.op("Relu", [x.value]) };
  }

  add(a: ImageTensor, b: ImageTensor): ImageTensor {
    return { ...a, value: this.#graph.op("Add", [a.value, b.value]) };
  }

  multiply(a: ImageTensor, b: ImageTensor): ImageTensor {
    return { ...a, value: this.#graph.op("Mul", [a.value, b.value]) };
  }

  double(x: ImageTensor): ImageTensor {
    const nearest = { mode: "nearest", coordinate_transformation_mode: "asymmetric", nearest_mode: "floor" };
    const scales = this.#graph.constant(Float32Array.of(1, 1, 2, 2));
    return { ...x, value: this.#graph.op("Resize", [x.value, "", scales], nearest) };
  }

  pool(x: ImageTensor, options?: { unpadded: boolean }): ImageTensor {
    return { ...x, value: this.#graph.op("MaxPool", [x.value], windowOf({ ...POOL, ...options })) };
  }

  concat(a: ImageTensor, b: ImageTensor): ImageTensor {
    const value = this.#graph.op("Concat", [a.value, b.value], { axis: 1 });
    return { value, channels: a.channels + b.channels };
  }

  average(x: ImageTensor): ImageTensor {
    return { ...x, value: this.#graph.op("GlobalAveragePool", [x.value]) };
  }

  mark(_: string, x: ImageTensor): ImageTensor {
    return x;
  }

  protected filterOf(x: ImageTensor, { name, outputs, kernel, depthwise }: Omit<ConvSpec, "inputs">): Filter {
    const inputs = depthwise ? 1 : x.channels;
    const trained = this.#weights[`${name}.weight`];
    const weight = trained.map((_, at) => trained[trainedIndex(at, { inputs, outputs, kernel })]);
    return { name, weight, bias: this.#weights[`${name}.bias`], shape: [outputs, inputs, kernel, kernel] };
  }

  /** Puts a convolution's weights and bias into the graph. */
  protected stored({ name, weight, bias, shape }: Filter, _input: ImageTensor): [weight: Value, bias: Value] {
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
