import type { Graph, Value } from "./graph.ts";
import { type ConvSpec, type Features, padding, windowOf } from "./layers.ts";

/** A batch of square feature maps as a matrix: a row for each cell, by image, row and column. */
export interface FeatureMatrix extends Features {
  value: Value;
  side: number;
  /** The network's input, which instead goes by image, channel, row and column. */
  isImage?: boolean;
}

/** Rearranges the cells of a batch, so that a convolution becomes a matrix product. */
export class Neighbours {
  readonly #graph: Graph;
  readonly #batch: number;

  constructor(graph: Graph, batch: number) {
    this.#graph = graph;
    this.#batch = batch;
  }

  /** For each cell of a convolution's result, the cells under its kernel, side by side. */
  of(x: FeatureMatrix, kernel: number, stride: number, flipped = false): Value {
    if (kernel === 1 && stride === 1) return x.value;
    const [pad] = padding({ kernel, stride });
    const source = kernel > stride ? this.#withZeros(x.value, x.channels) : x.value;
    const taps = kernel * kernel;
    const cells = this.#gather(source, x.side / stride, taps, (image, row, column, slot) => {
      const tap = flipped ? taps - 1 - slot : slot;
      const [down, across] = [Math.floor(tap / kernel) - pad, (tap % kernel) - pad];
      return this.#cell(x.side, image, row * stride + down, column * stride + across);
    });
    return this.#graph.reshape(cells, [-1, taps * x.channels]);
  }

  /** The same for the image. Gathering single pixels is slow, so a fixed convolution picks them. */
  ofImage({ value, side, channels }: FeatureMatrix, spec: ConvSpec): Value {
    const graph = this.#graph;
    const taps = spec.kernel ** 2;
    const slots = taps * channels;
    const picker = new Float32Array(slots * slots);
    for (let slot = 0; slot < slots; slot++)
      picker[slot * slots + (slot % channels) * taps + Math.floor(slot / channels)] = 1;
    const operands = [
      graph.reshape(value, [-1, channels, side, side]),
      graph.constant(picker, [slots, channels, spec.kernel, spec.kernel]),
    ];
    const planes = graph.op("Conv", operands, windowOf(spec));
    return graph.reshape(graph.op("Transpose", [planes], { perm: [0, 2, 3, 1] }), [-1, slots]);
  }

  /** Undoes `of` for patches that do not overlap. Cells between them get zeros. */
  putBack(patches: Value, x: FeatureMatrix, kernel: number, stride: number): Value {
    if (stride === 1) return patches;
    const cells = this.#graph.reshape(patches, [-1, x.channels]);
    const coarse = x.side / stride;
    const source = kernel < stride ? this.#withZeros(cells, x.channels) : cells;
    return this.#gather(source, x.side, 1, (image, row, column) => {
      if (row % stride >= kernel || column % stride >= kernel) return this.#batch * (coarse * kernel) ** 2;
      const patch = this.#cell(coarse, image, Math.floor(row / stride), Math.floor(column / stride));
      return (patch * kernel + (row % stride)) * kernel + (column % stride);
    });
  }

  doubled({ value, side }: FeatureMatrix): Value {
    return this.#gather(value, 2 * side, 1, (image, row, column) =>
      this.#cell(side, image, row >> 1, column >> 1),
    );
  }

  #withZeros(matrix: Value, channels: number): Value {
    const zeros = this.#graph.constant(new Float32Array(channels), [1, channels]);
    return this.#graph.op("Concat", [matrix, zeros], { axis: 0 });
  }

  /** A cell's row in the matrix. Outside the map it is the row after the last, where zeros are put. */
  #cell(side: number, image: number, row: number, column: number): number {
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
