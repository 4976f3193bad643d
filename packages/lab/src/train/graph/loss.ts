import type { Graph, Value } from "./graph.ts";

/**
 * Weighted binary cross-entropy, summed for each image of a batch, and its gradient with respect to the logits.
 * Targets are 0 or 1.
 */
export function crossEntropy(
  graph: Graph,
  { logits, targets, weights }: Record<"logits" | "targets" | "weights", Value>,
  batch: number,
): { losses: Value; gradient: Value } {
  const error = graph.op("Sub", [graph.op("Sigmoid", [logits]), targets]);
  // The probability given to the right answer, kept above 0. Softplus would be exact, and several times slower.
  const right = graph.op("Sub", [1 + 1e-6, graph.op("Abs", [error])]);
  const terms = graph.reshape(graph.op("Mul", [graph.op("Log", [right]), weights]), [batch, -1]);
  return {
    losses: graph.op("Neg", [graph.op("ReduceSum", [terms, graph.integers([1])], { keepdims: 0 })]),
    gradient: graph.op("Mul", [error, weights]),
  };
}
