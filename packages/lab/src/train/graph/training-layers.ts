import type { Graph, Value } from "./graph.ts";
import { type ConvSpec, fanIn, type Features, type Layers } from "./layers.ts";

/** A batch of square feature maps as a matrix: a row for each cell, by image, row and column. */
export interface Cells extends Features {
  value: Value;
  side: number;
}

/** A trained tensor. Its current value is the graph's input of the same name. */
export interface Parameter {
  name: string;
  shape: number[];
  gradient: Value;
}

/**
 * Layers that also know their gradients (reverse mode). With weights that change, the runtime's own convolution
 * falls back to a slow path, so each one here is a Gather of neighbours and a matrix product, in both directions.
 */
export class TrainingLayers implements Layers<Cells> {
  readonly #graph: Graph;
  readonly #batch: number;
  /** Each result, with what hands its gradient on to the values that made it. */
  readonly #tape: { result: Cells; propagate: (gradient: Value) => void }[] = [];
  readonly #gradients = new Map<Cells, Value[]>();
  readonly #parameters: Parameter[] = [];

  constructor(graph: Graph, batch: number) {
    this.#graph = graph;
    this.#batch = batch;
  }

  conv(x: Cells, shape: Omit<ConvSpec, "inputs">): Cells {
    const graph = this.#graph;
    const spec = { ...shape, inputs: x.channels };
    const { name, inputs, outputs, kernel, stride } = spec;
    const matrix = [fanIn(spec), outputs];
    const weight = graph.input(`${name}.weight`, matrix);
    const bias = graph.input(`${name}.bias`, [outputs]);
    const isImage = x.channels === 1;
    const patches = isImage ? this.#imagePatches(x, kernel, stride) : this.#patches(x, kernel, stride);
    const side = x.side / stride;
    const result = { value: graph.op("Gemm", [patches, weight, bias]), side, channels: outputs };
    return this.#record(result, (gradient) => {
      let ofWeight: Value;
      if (kernel > 1 && stride === 1) {
        // One gather of the gradient serves both products, and the forward patches need not be kept.
        const around = this.#patches({ ...result, value: gradient }, kernel, 1, true);
        const swap = (value: Value, rows: number, columns: number): Value => {
          const taps = graph.reshape(value, [-1, rows, columns]);
          return graph.reshape(graph.op("Transpose", [taps], { perm: [0, 2, 1] }), [-1, rows]);
        };
        this.addGradient(x, graph.op("MatMul", [around, swap(weight, inputs, outputs)]));
        ofWeight = swap(graph.op("Gemm", [around, x.value], { transA: 1 }), outputs, inputs);
      } else {
        ofWeight = graph.op("Gemm", [patches, gradient], { transA: 1 });
        if (!isImage)
          this.addGradient(x, this.#unpatch(graph.op("Gemm", [gradient, weight], { transB: 1 }), x, stride));
      }
      const ofBias = graph.op("ReduceSum", [gradient, graph.integers([0])], { keepdims: 0 });
      this.#parameters.push(
        { name: weight, shape: matrix, gradient: ofWeight },
        { name: bias, shape: [outputs], gradient: ofBias },
      );
    });
  }

  relu(x: Cells): Cells {
    const graph = this.#graph;
    const value = graph.op("Relu", [x.value]);
    return this.#record({ ...x, value }, (gradient) => {
      // A step function, three times as fast as Sign.
      const active = graph.op("HardSigmoid", [value], { alpha: { float: 1e30 }, beta: { float: 0 } });
      this.addGradient(x, graph.op("Mul", [gradient, active]));
    });
  }

  add(a: Cells, b: Cells): Cells {
    return this.#record({ ...a, value: this.#graph.op("Add", [a.value, b.value]) }, (gradient) => {
      this.addGradient(a, gradient);
      this.addGradient(b, gradient);
    });
  }

  multiply(a: Cells, b: Cells): Cells {
    const graph = this.#graph;
    return this.#record({ ...a, value: graph.op("Mul", [a.value, b.value]) }, (gradient) => {
      this.addGradient(a, graph.op("Mul", [gradient, b.value]));
      this.addGradient(b, graph.op("Mul", [gradient, a.value]));
    });
  }

  double(x: Cells): Cells {
    const graph = this.#graph;
    const side = x.side * 2;
    const value = this.#gather(x.value, side, 1, (image, row, column) =>
      this.#cell(x, image, row >> 1, column >> 1),
    );
    return this.#record({ ...x, value, side }, (gradient) => {
      const rows = graph.reshape(gradient, [-1, 2, side * x.channels]);
      const columns = graph.reshape(graph.op("ReduceSum", [rows, graph.integers([1])]), [-1, 2, x.channels]);
      this.addGradient(x, graph.op("ReduceSum", [columns, graph.integers([1])], { keepdims: 0 }));
    });
  }

  /** Adds a term to the gradient of the loss with respect to `x`. */
  addGradient(x: Cells, gradient: Value): void {
    this.#gradients.set(x, [...(this.#gradients.get(x) ?? []), gradient]);
  }

  /** Carries the gradients that were added at the outputs back to every weight and bias. */
  backward(): Parameter[] {
    for (const { result, propagate } of this.#tape.toReversed()) {
      propagate(this.#gradients.get(result)!.reduce((sum, term) => this.#graph.op("Add", [sum, term])));
    }
    return this.#parameters;
  }

  #record(result: Cells, propagate: (gradient: Value) => void): Cells {
    this.#tape.push({ result, propagate });
    return result;
  }

  /** For each cell of a convolution's result, the cells under its kernel, side by side. */
  #patches(x: Cells, kernel: number, stride: number, flipped = false): Value {
    if (kernel === 1) return x.value;
    const graph = this.#graph;
    const pad = (kernel - stride) / 2;
    const zeros = (): Value => graph.constant(new Float32Array(x.channels), [1, x.channels]);
    const source = pad > 0 ? graph.op("Concat", [x.value, zeros()], { axis: 0 }) : x.value;
    const taps = kernel * kernel;
    const cells = this.#gather(source, x.side / stride, taps, (image, row, column, slot) => {
      const tap = flipped ? taps - 1 - slot : slot;
      return this.#cell(
        x,
        image,
        row * stride + Math.floor(tap / kernel) - pad,
        column * stride + (tap % kernel) - pad,
      );
    });
    return graph.reshape(cells, [-1, taps * x.channels]);
  }

  /** The same for the image, whose pixels are gathered a stride at a time, as one by one would be slow. */
  #imagePatches({ value, side }: Cells, kernel: number, stride: number): Value {
    const graph = this.#graph;
    const pad = (kernel - stride) / 2;
    const images = graph.reshape(value, [-1, side, side]);
    const runs = graph.reshape(graph.op("Pad", [images, graph.integers([0, pad, pad, 0, pad, pad])]), [
      -1,
      stride,
    ]);
    const [padded, across] = [side + 2 * pad, kernel / stride];
    const cells = this.#gather(runs, side / stride, kernel * across, (image, row, column, slot) => {
      const line = image * padded + row * stride + Math.floor(slot / across);
      return (line * padded) / stride + column + (slot % across);
    });
    return graph.reshape(cells, [-1, kernel * kernel]);
  }

  /** Undoes `#patches` where they do not overlap. */
  #unpatch(patches: Value, x: Cells, stride: number): Value {
    if (stride === 1) return patches;
    const coarse = { side: x.side / stride };
    return this.#gather(this.#graph.reshape(patches, [-1, x.channels]), x.side, 1, (image, row, column) => {
      const patch = this.#cell(coarse, image, Math.floor(row / stride), Math.floor(column / stride));
      return (patch * stride + (row % stride)) * stride + (column % stride);
    });
  }

  /** A cell's row in the matrix. Outside the map it is the row after the last, where zeros are put. */
  #cell({ side }: { side: number }, image: number, row: number, column: number): number {
    const inside = row >= 0 && row < side && column >= 0 && column < side;
    return inside ? (image * side + row) * side + column : this.#batch * side * side;
  }

  /** Picks `slots` rows of a matrix for each cell of a map. */
  #gather(
    matrix: Value,
    side: number,
    slots: number,
    pick: (image: number, row: number, column: number, slot: number) => number,
  ): Value {
    const rows = new Int32Array(this.#batch * side * side * slots).map((_, at) => {
      const cell = Math.floor(at / slots);
      return pick(Math.floor(cell / side / side), Math.floor(cell / side) % side, cell % side, at % slots);
    });
    return this.#graph.op("Gather", [matrix, this.#graph.constant(rows)]);
  }
}
