import type { Tensor } from "@bedtwin/monitor";
import type { Graph, Value } from "./graph.ts";
import { type ConvSpec, fanIn, type Layers, padding, POOL, sideAfter, type Weights } from "./layers.ts";
import { type FeatureMatrix, Neighbours } from "./neighbours.ts";

/** A trained tensor. Its current value is the graph's input of the same name. */
export interface Parameter {
  name: string;
  shape: number[];
  gradient: Value;
}

/** The inputs through which a graph of these layers takes its weights. */
export function feedsOf(weights: Weights): Record<string, Tensor> {
  const feeds = Object.entries(weights).map(([name, data]) => {
    const outputs = weights[name.replace(/weight$/, "bias")].length;
    return [name, { data, dims: name.endsWith("bias") ? [outputs] : [data.length / outputs, outputs] }];
  });
  return Object.fromEntries(feeds);
}

/** A convolution's result. `back` hands a gradient on to its input, and returns that of its weights. */
interface Filtered {
  value: Value;
  back(gradient: Value): Value;
}

/**
 * Layers that also know their gradients (reverse mode). With weights that change, the runtime's own convolution
 * falls back to a slow path, so each one here is a Gather of neighbours and a matrix product, in both directions.
 */
export class TrainingLayers implements Layers<FeatureMatrix> {
  /** The feature maps that the network has named, in order. */
  readonly marked = new Map<string, FeatureMatrix>();
  readonly #graph: Graph;
  readonly #batch: number;
  readonly #neighbours: Neighbours;
  /** Each result, with what hands its gradient on to the values that made it. */
  readonly #tape: { result: FeatureMatrix; propagate: (gradient: Value) => void }[] = [];
  readonly #gradients = new Map<FeatureMatrix, Value>();
  readonly #parameters: Parameter[] = [];

  constructor(graph: Graph, batch: number) {
    this.#graph = graph;
    this.#batch = batch;
    this.#neighbours = new Neighbours(graph, batch);
  }

  conv(x: FeatureMatrix, shape: Omit<ConvSpec, "inputs">): FeatureMatrix {
    const graph = this.#graph;
    const spec = { ...shape, inputs: shape.depthwise ? 1 : x.channels };
    const { name, outputs } = spec;
    const matrix = [fanIn(spec), outputs];
    const [weight, bias] = [graph.input(`${name}.weight`, matrix), graph.input(`${name}.bias`, [outputs])];
    const { value, back } = spec.depthwise
      ? this.#filterEach(x, spec, weight, bias)
      : this.#filterAll(x, spec, weight, bias);
    return this.#record({ value, side: sideAfter(x.side, spec), channels: outputs }, (gradient) => {
      this.#parameters.push(
        { name: weight, shape: matrix, gradient: back(gradient) },
        { name: bias, shape: [outputs], gradient: this.#sum(gradient, 0) },
      );
    });
  }

  relu(x: FeatureMatrix): FeatureMatrix {
    const graph = this.#graph;
    const value = graph.op("Relu", [x.value]);
    return this.#record({ ...x, value }, (gradient) => {
      // A step function, three times as fast as Sign.
      const active = graph.op("HardSigmoid", [value], { alpha: { float: 1e30 }, beta: { float: 0 } });
      this.addGradient(x, graph.op("Mul", [gradient, active]));
    });
  }

  add(a: FeatureMatrix, b: FeatureMatrix): FeatureMatrix {
    return this.#record({ ...a, value: this.#graph.op("Add", [a.value, b.value]) }, (gradient) => {
      this.addGradient(a, gradient);
      this.addGradient(b, gradient);
    });
  }

  multiply(a: FeatureMatrix, b: FeatureMatrix): FeatureMatrix {
    const graph = this.#graph;
    return this.#record({ ...a, value: graph.op("Mul", [a.value, b.value]) }, (gradient) => {
      this.addGradient(a, graph.op("Mul", [gradient, b.value]));
      this.addGradient(b, graph.op("Mul", [gradient, a.value]));
    });
  }

  double(x: FeatureMatrix): FeatureMatrix {
    const graph = this.#graph;
    const side = x.side * 2;
    const value = this.#neighbours.doubled(x);
    return this.#record({ ...x, value, side }, (gradient) => {
      const rows = graph.reshape(gradient, [-1, 2, side * x.channels]);
      this.addGradient(x, this.#sum(graph.reshape(this.#sum(rows, 1), [-1, 2, x.channels]), 1));
    });
  }

  pool(x: FeatureMatrix, options?: { unpadded: boolean }): FeatureMatrix {
    const graph = this.#graph;
    const { side, channels } = x;
    const [before, after] = padding({ ...POOL, ...options });
    // The channels pose as a third direction, along which nothing is pooled.
    const volume = graph.reshape(x.value, [this.#batch, 1, side, side, channels]);
    const window = {
      kernel_shape: [3, 3, 1],
      strides: [2, 2, 1],
      pads: [before, before, 0, after, after, 0],
    };
    const [largest, places] = graph.ops(2, "MaxPool", [volume], window);
    const value = graph.reshape(largest, [-1, channels]);
    return this.#record({ value, side: sideAfter(side, { ...POOL, ...options }), channels }, (gradient) => {
      const zeros = graph.op("ConstantOfShape", [graph.integers([this.#batch * side * side * channels])]);
      const flat = [places, gradient].map((each) => graph.reshape(each, [-1]));
      const spread = graph.op("ScatterElements", [zeros, ...flat], { reduction: "add" });
      this.addGradient(x, graph.reshape(spread, [-1, channels]));
    });
  }

  concat(a: FeatureMatrix, b: FeatureMatrix): FeatureMatrix {
    const graph = this.#graph;
    const value = graph.op("Concat", [a.value, b.value], { axis: 1 });
    return this.#record({ value, side: a.side, channels: a.channels + b.channels }, (gradient) => {
      const shares = graph.ops(2, "Split", [gradient, graph.integers([a.channels, b.channels])], { axis: 1 });
      [a, b].forEach((each, at) => this.addGradient(each, shares[at]));
    });
  }

  average(x: FeatureMatrix): FeatureMatrix {
    const graph = this.#graph;
    const [cells, { channels }] = [x.side ** 2, x];
    const sum = this.#sum(graph.reshape(x.value, [-1, cells, channels]), 1);
    return this.#record({ value: graph.op("Div", [sum, cells]), side: 1, channels }, (gradient) => {
      const share = graph.reshape(graph.op("Div", [gradient, cells]), [-1, 1, channels]);
      const spread = graph.op("Expand", [share, graph.integers([this.#batch, cells, channels])]);
      this.addGradient(x, graph.reshape(spread, [-1, channels]));
    });
  }

  mark(name: string, x: FeatureMatrix): FeatureMatrix {
    this.marked.set(name, x);
    return x;
  }

  /** Adds a term to the gradient of the loss with respect to `x`. */
  addGradient(x: FeatureMatrix, gradient: Value): void {
    const sum = this.#gradients.get(x);
    this.#gradients.set(x, sum ? this.#graph.op("Add", [sum, gradient]) : gradient);
  }

  /** After `backward`. Undefined if the loss does not depend on `x`. */
  gradientOf(x: FeatureMatrix): Value | undefined {
    return this.#gradients.get(x);
  }

  /** Carries the gradients that were added at the outputs back to every weight and bias. */
  backward(): Parameter[] {
    for (const { result, propagate } of this.#tape.toReversed()) {
      const gradient = this.#gradients.get(result);
      if (gradient) propagate(gradient);
    }
    return this.#parameters;
  }

  #filterAll(x: FeatureMatrix, spec: ConvSpec, weight: Value, bias: Value): Filtered {
    const { inputs, outputs, kernel, stride } = spec;
    const [graph, neighbours, { isImage }] = [this.#graph, this.#neighbours, x];
    const patches = isImage ? neighbours.ofImage(x, spec) : neighbours.of(x, kernel, stride);
    const swap = (value: Value, rows: number, columns: number): Value => {
      const taps = graph.reshape(value, [-1, rows, columns]);
      return graph.reshape(graph.op("Transpose", [taps], { perm: [0, 2, 1] }), [-1, rows]);
    };
    return {
      value: graph.op("Gemm", [patches, weight, bias]),
      back: (gradient) => {
        if (kernel > 1 && stride === 1) {
          // One gather of the gradient serves both products, and the forward patches need not be kept.
          const around = neighbours.of({ ...x, value: gradient, channels: outputs }, kernel, 1, true);
          this.addGradient(x, graph.op("MatMul", [around, swap(weight, inputs, outputs)]));
          return swap(graph.op("Gemm", [around, x.value], { transA: 1 }), outputs, inputs);
        }
        if (!isImage) {
          const ofPatches = graph.op("Gemm", [gradient, weight], { transB: 1 });
          this.addGradient(x, neighbours.putBack(ofPatches, x, kernel, stride));
        }
        return graph.op("Gemm", [patches, gradient], { transA: 1 });
      },
    };
  }

  #filterEach(x: FeatureMatrix, { kernel }: ConvSpec, weight: Value, bias: Value): Filtered {
    const graph = this.#graph;
    const around = (value: Value, flipped: boolean): Value =>
      graph.reshape(this.#neighbours.of({ ...x, value }, kernel, 1, flipped), [-1, kernel ** 2, x.channels]);
    const filter = (taps: Value): Value => this.#sum(graph.op("Mul", [taps, weight]), 1);
    return {
      value: graph.op("Add", [filter(around(x.value, false)), bias]),
      back: (gradient) => {
        const taps = around(gradient, true);
        this.addGradient(x, filter(taps));
        return this.#sum(graph.op("Mul", [taps, graph.reshape(x.value, [-1, 1, x.channels])]), 0);
      },
    };
  }

  #sum(value: Value, axis: number): Value {
    return this.#graph.op("ReduceSum", [value, this.#graph.integers([axis])], { keepdims: 0 });
  }

  #record(result: FeatureMatrix, propagate: (gradient: Value) => void): FeatureMatrix {
    this.#tape.push({ result, propagate });
    return result;
  }
}
