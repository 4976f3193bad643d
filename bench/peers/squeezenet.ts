import type { Random } from "@bedtwin/synth-data";
import type { Value } from "../../packages/lab/src/train/graph/graph.ts";
import { UntrainedGraph } from "./untrained-graph.ts";

/** Each fire module's squeeze channels, between poolings. Each of its two expansions has four times as many. */
const STAGES = [
  [16, 16],
  [32, 32],
  [48, 48, 64, 64],
];
const CLASSES = 6;

/**
 * The SqueezeNet 1.1 that was published for this task, with random weights, for timing alone. It maps `patches`
 * [N, 3, side, side] to `classes` [N, 6, 1, 1].
 */
export function untrainedSqueezeNet(
  random: Random,
  sidePx: number,
): { model: Uint8Array; parameters: number } {
  const graph = new UntrainedGraph(random);
  const conv = (x: Value, from: number, to: number, kernel: number, stride = 1): Value => {
    const inputs = [
      x,
      graph.weights([to, from, kernel, kernel], from * kernel ** 2),
      graph.weights([to], 100),
    ];
    const pads = Array<number>(4).fill(stride === 1 ? kernel >> 1 : 0);
    return graph.op("Relu", [graph.op("Conv", inputs, { strides: [stride, stride], pads })]);
  };

  let channels = 64;
  let x = conv(graph.input("patches", ["N", 3, sidePx, sidePx]), 3, channels, 3, 2);
  for (const stage of STAGES) {
    x = graph.op("MaxPool", [x], { kernel_shape: [3, 3], strides: [2, 2], ceil_mode: 1 });
    for (const narrow of stage) {
      const squeezed = conv(x, channels, narrow, 1);
      x = graph.op(
        "Concat",
        [1, 3].map((kernel) => conv(squeezed, narrow, 4 * narrow, kernel)),
        { axis: 1 },
      );
      channels = 8 * narrow;
    }
  }
  const scores = graph.op("GlobalAveragePool", [conv(x, channels, CLASSES, 1)]);
  graph.output("classes", graph.op("Softmax", [scores], { axis: 1 }), ["N", CLASSES, 1, 1]);
  return { model: graph.encode(), parameters: graph.parameters };
}
