import type { Graph, Value } from "./graph.ts";

export const CHANGE_CHANNELS = 2;

/** Grain changes by about 0.02 in log grey. Past the cap, a change says no more about whether the grain is new. */
const SIZE = { gain: 4, cap: 0.4, least: 0.05 };

/** One row in so many is enough to tell a frame from zeros. */
const SAMPLED_ROWS = 32;

/**
 * What has changed since the frame before, from two tensors of [images, 1, height, width]. One channel is the
 * difference and the other its size, which tells new powder from old. Both are zero where `before` is all zeros.
 */
export function changeOf(graph: Graph, image: Value, before: Value): Value {
  const range = [0, 2 ** 31, 2, SAMPLED_ROWS].map((each) => graph.integers([each]));
  const someRows = graph.op("Slice", [before, ...range]);
  const isGiven = graph.op("Sign", [graph.op("ReduceL1", [someRows], { axes: [1, 2, 3] })]);
  const difference = graph.op("Mul", [graph.op("Sub", [image, before]), isGiven]);
  const scaled = graph.op("Add", [
    graph.op("Mul", [graph.op("Abs", [difference]), SIZE.gain]),
    graph.op("Mul", [isGiven, SIZE.least]),
  ]);
  return graph.op("Concat", [difference, graph.op("Clip", [scaled, 0, SIZE.cap])], { axis: 1 });
}
