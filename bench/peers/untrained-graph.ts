import type { Random } from "@bedtwin/synth-data";
import { Graph, type Value } from "../../packages/lab/src/train/graph/graph.ts";

/** A graph with random weights, for timing alone. */
export class UntrainedGraph extends Graph {
  parameters = 0;
  readonly #random: Random;

  constructor(random: Random) {
    super();
    this.#random = random;
  }

  weights(shape: number[], fanIn: number): Value {
    const size = shape.reduce((a, b) => a * b);
    this.parameters += size;
    return this.constant(
      new Float32Array(size).map(() => this.#random.normal() / Math.sqrt(fanIn)),
      shape,
    );
  }
}
