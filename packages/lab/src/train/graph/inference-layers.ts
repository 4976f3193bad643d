import type { Graph, Value } from "./graph.ts";
import type { ConvSpec, Features, Layers, Weights } from "./layers.ts";

/** A tensor of [1, channels, height, width]. */
export interface Planes extends Features {
  value: Value;
}

/** Layers as plain ONNX convolutions with fixed weights, which any runtime can load and fuse. */
export class InferenceLayers implements Layers<Planes> {
  readonly #graph: Graph;
  readonly #weights: Weights;

  constructor(graph: Graph, weights: Weights) {
    this.#graph = graph;
    this.#weights = weights;
  }

  conv(x: Planes, { name, outputs, kernel, stride }: Omit<ConvSpec, "inputs">): Planes {
    const graph = this.#graph;
    const trained = this.#weights[`${name}.weight`];
    const weight = trained.map((_, at) => trained[trainedIndex(at, { inputs: x.channels, outputs, kernel })]);
    const inputs = [
      x.value,
      graph.constant(weight, [outputs, x.channels, kernel, kernel], `${name}.weight`),
      graph.constant(this.#weights[`${name}.bias`], [outputs], `${name}.bias`),
    ];
    const pad = (kernel - stride) / 2;
    const attributes = {
      kernel_shape: [kernel, kernel],
      strides: [stride, stride],
      pads: [pad, pad, pad, pad],
    };
    return { value: graph.op("Conv", inputs, attributes), channels: outputs };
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
    return { ...x, value: doubled(this.#graph, x.value) };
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

/** Repeats each cell of [batch, channels, height, width] two by two. */
export function doubled(graph: Graph, value: Value): Value {
  const nearest = { mode: "nearest", coordinate_transformation_mode: "asymmetric", nearest_mode: "floor" };
  return graph.op("Resize", [value, "", graph.constant(Float32Array.of(1, 1, 2, 2))], nearest);
}
