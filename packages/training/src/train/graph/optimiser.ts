import type { Graph, Value } from "./graph.ts";
import type { Parameter } from "./training-layers.ts";

/** The next value of each tensor that lives from step to step, by the name of its input. */
export type Updates = Record<string, Value>;

/** Scalars: the learning rate, and the number of this step, from 1. */
export interface StepSchedule {
  rate: Value;
  step: Value;
}

const MOMENTUM = 0.9;
const SQUARE_MOMENTUM = 0.99;

export function adam(
  graph: Graph,
  { name, shape, gradient }: Parameter,
  { rate, step }: StepSchedule,
): Updates {
  const mean = average(graph, graph.input(`${name}.mean`, shape), gradient, MOMENTUM);
  const squared = graph.op("Mul", [gradient, gradient]);
  const square = average(graph, graph.input(`${name}.square`, shape), squared, SQUARE_MOMENTUM);
  const filled = (momentum: number): Value => graph.op("Sub", [1, graph.op("Pow", [momentum, step])]);
  const spread = graph.op("Sqrt", [graph.op("Div", [square, filled(SQUARE_MOMENTUM)])]);
  const direction = graph.op("Div", [mean, graph.op("Add", [spread, 1e-8])]);
  const change = graph.op("Mul", [direction, graph.op("Div", [rate, filled(MOMENTUM)])]);
  return { [name]: graph.op("Sub", [name, change]), [`${name}.mean`]: mean, [`${name}.square`]: square };
}

const WEIGHT_DECAY = 0.03;

/**
 * Muon: momentum with its singular values evened out, so that faint
 * features are learnt as fast as strong ones. Its steps are scaled to the size of Adam's.
 */
export function muon(graph: Graph, { name, shape, gradient }: Parameter, { rate }: StepSchedule): Updates {
  const mean = average(graph, graph.input(`${name}.mean`, shape), gradient, MOMENTUM);
  const ahead = average(graph, mean, gradient, MOMENTUM);
  const norm = graph.op("Sqrt", [graph.op("ReduceSum", [graph.op("Mul", [ahead, ahead])])]);
  let x = graph.op("Div", [ahead, graph.op("Add", [norm, 1e-12])]);
  // A quintic Newton-Schulz iteration, with the coefficients that raise small singular values fastest.
  for (let round = 0; round < 5; round++) {
    const gram = graph.op("Gemm", [x, x], { transA: 1 });
    const polynomial = graph.op("Gemm", [gram, gram, gram], {
      alpha: { float: 2.0315 },
      beta: { float: -4.775 },
    });
    x = graph.op("Gemm", [x, polynomial, x], { beta: { float: 3.4445 } });
  }
  const change = graph.op("Mul", [x, graph.op("Mul", [rate, 0.2 * Math.sqrt(Math.max(...shape))])]);
  const kept = graph.op("Mul", [name, graph.op("Sub", [1, graph.op("Mul", [rate, WEIGHT_DECAY])])]);
  return { [name]: graph.op("Sub", [kept, change]), [`${name}.mean`]: mean };
}

function average(graph: Graph, old: Value, latest: Value, momentum: number): Value {
  return graph.op("Add", [graph.op("Mul", [old, momentum]), graph.op("Mul", [latest, 1 - momentum])]);
}
