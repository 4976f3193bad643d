import type { Graph, Value } from "./graph.ts";

/** `class-weighted` counts rare classes more; `focal` counts hard pixels more, whatever their class. */
export type Loss = "class-weighted" | "focal" | "unweighted";

/**
 * Focal loss with an exponent of 2 is least when a logit is about this many times too small. Dividing the logits
 * by it first keeps the scores true probabilities, as the monitor's thresholds expect.
 */
const FOCAL_SOFTENING = 2.7;

/**
 * Weighted binary cross-entropy or focal loss, summed for each image of a batch, and its gradient with respect to
 * the logits. Targets are 0 or 1.
 */
export function addLoss(
  graph: Graph,
  loss: Loss,
  { logits, targets, weights }: Record<"logits" | "targets" | "weights", Value>,
  batch: number,
): { losses: Value; gradient: Value } {
  const times = (...factors: (Value | number)[]): Value =>
    factors.reduce((product, factor) => graph.op("Mul", [product, factor])) as Value;
  const focal = loss === "focal";
  const chance = graph.op("Sigmoid", [focal ? times(logits, 1 / FOCAL_SOFTENING) : logits]);
  const error = graph.op("Sub", [chance, targets]);
  const wrong = graph.op("Abs", [error]);
  // The probability given to the right answer, kept above 0. Softplus would be exact, and several times slower.
  const right = graph.op("Sub", [1 + 1e-6, wrong]);
  const logRight = graph.op("Log", [right]);
  const terms = focal ? times(logRight, wrong, wrong) : logRight;
  const slope = focal
    ? times(error, wrong, graph.op("Sub", [wrong, times(right, logRight, 2)]), 1 / FOCAL_SOFTENING)
    : error;
  const byImage = graph.reshape(times(terms, weights), [batch, -1]);
  return {
    losses: graph.op("Neg", [graph.op("ReduceSum", [byImage, graph.integers([1])], { keepdims: 0 })]),
    gradient: times(slope, weights),
  };
}

/** The same for a classifier: weighted softmax cross-entropy. An image's targets sum to 1, and its weights are equal. */
export function addClassLoss(
  graph: Graph,
  { logits, targets, weights }: Record<"logits" | "targets" | "weights", Value>,
): { losses: Value; gradient: Value } {
  const logChance = graph.op("LogSoftmax", [logits]);
  const terms = graph.op("Mul", [graph.op("Mul", [logChance, targets]), weights]);
  return {
    losses: graph.op("Neg", [graph.op("ReduceSum", [terms, graph.integers([1])], { keepdims: 0 })]),
    gradient: graph.op("Mul", [graph.op("Sub", [graph.op("Exp", [logChance]), targets]), weights]),
  };
}
