import type { Random } from "@bedtwin/synth-data";
import type { Value } from "../../packages/lab/src/train/graph/graph.ts";
import { UntrainedGraph } from "./untrained-graph.ts";
import { doubled } from "../../packages/lab/src/train/graph/inference-layers.ts";

/**
 * The Xception-style U-Net that was published for this task, with random weights, for timing alone. It maps
 * `image` [1, 1, H, W] to `classes` [1, 2, H, W]. Batch normalisation is folded away, as a deployed copy's would be.
 */
export function untrainedXceptionUNet(random: Random): { model: Uint8Array; parameters: number } {
  const graph = new UntrainedGraph(random);
  const conv = (x: Value, from: number, to: number, kernel: number, stride = 1): Value =>
    graph.op(
      "Conv",
      [x, graph.weights([to, from, kernel, kernel], from * kernel ** 2), graph.weights([to], 100)],
      {
        strides: [stride, stride],
        pads: Array<number>(4).fill(kernel >> 1),
      },
    );
  const pads = [1, 1, 1, 1];
  const separable = (x: Value, from: number, to: number): Value =>
    conv(graph.op("Conv", [x, graph.weights([from, 1, 3, 3], 9)], { group: from, pads }), from, to, 1);
  const transposed = (x: Value, from: number, to: number): Value =>
    graph.op("ConvTranspose", [x, graph.weights([from, to, 3, 3], from * 9), graph.weights([to], 100)], {
      pads,
    });
  const relu = (x: Value): Value => graph.op("Relu", [x]);

  let channels = 32;
  let x = relu(conv(graph.input("image", [1, 1, "H", "W"]), 1, channels, 3, 2));
  for (const width of [64, 128, 256]) {
    const block = separable(relu(separable(relu(x), channels, width)), width, width);
    const pooled = graph.op("MaxPool", [block], { kernel_shape: [3, 3], strides: [2, 2], pads });
    x = graph.op("Add", [pooled, conv(x, channels, width, 1, 2)]);
    channels = width;
  }
  for (const width of [256, 128, 64, 32]) {
    const block = transposed(relu(transposed(relu(x), channels, width)), width, width);
    // Adding before doubling gives the same result as after, in less time.
    x = doubled(graph, graph.op("Add", [block, conv(x, channels, width, 1)]));
    channels = width;
  }
  graph.output("classes", graph.op("Softmax", [conv(x, channels, 2, 3)], { axis: 1 }), [1, 2, "H", "W"]);
  return { model: graph.encode(), parameters: graph.parameters };
}
