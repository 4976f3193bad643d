import type { Graph, Value } from "./graph.ts";

/** How far each grey of [patches, channels, height, width] lies from its patch's mean, as a share of that mean. */
export function contrastOf(graph: Graph, greys: Value): Value {
  const mean = graph.op("ReduceMean", [greys], { axes: [1, 2, 3] });
  return graph.op("Sub", [graph.op("Div", [greys, graph.op("Add", [mean, 0.01])]), 1]);
}
