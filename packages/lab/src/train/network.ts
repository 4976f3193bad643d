import { MODEL_PORTS } from "@bedtwin/monitor";
import { InputError, PHASES, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { Graph, readConstants } from "./graph/graph.ts";
import { InferenceLayers, trainedIndex } from "./graph/inference-layers.ts";
import { fanIn, type Features, type Layers, listConvs, type Weights } from "./graph/layers.ts";

/** The network's finest cell. Its metal head has one channel for each pixel of such a block. */
export const BLOCK_PX = 4;

/** The cell on which defects are scored. */
export const CELL_PX = 8;

/** The defect head has a channel for each kind in each phase, as bare metal is a fault in only one of them. */
export const DEFECT_CHANNELS = PHASES.length * SURFACE_DEFECTS.length;

/** Most of a bed is sound powder, so both heads start out saying so. */
const FIRST_BIAS: Record<string, number> = { metal: -2, defects: -4 };

/** A residual U-Net at strides 4, 8, 16 and 32. Widths are multiples of 16, which the runtime's kernels need. */
export function uNet<T extends Features>(layers: Layers<T>, image: T): { metal: T; defects: T } {
  const refine = (name: string, x: T): T => {
    const change = layers.conv(x, { name, outputs: x.channels, kernel: 3, stride: 1, gain: 0.5 });
    return layers.relu(layers.add(change, x));
  };
  const down = (name: string, x: T, outputs: number): T =>
    layers.relu(layers.conv(x, { name, outputs, kernel: 2, stride: 2, gain: 1 }));
  const mix = (name: string, x: T, outputs: number, gain: number): T =>
    layers.conv(x, { name, outputs, kernel: 1, stride: 1, gain });
  const up = (name: string, x: T, skip: T): T =>
    layers.add(layers.double(mix(name, x, skip.channels, 0.5)), skip);

  // Grain is only 0.02 in log grey, hence the gain.
  const entry = layers.conv(image, {
    name: "entry",
    outputs: 32,
    kernel: 2 * BLOCK_PX,
    stride: BLOCK_PX,
    gain: 4,
  });
  const at4 = refine("in4", layers.relu(entry));
  const at8 = refine("in8", down("down8", at4, 48));
  const at16 = refine("in16b", refine("in16a", down("down16", at8, 80)));
  const at32 = refine("in32", down("down32", at16, 96));
  const back16 = refine("out16", up("up16", at32, at16));
  const back8 = refine("out8", up("up8", back16, at8));
  const back4 = refine("out4", up("up4", back8, at4));
  // Features at a stride of 4 know where an edge lies only roughly. They say how much each pixel's own grey counts.
  const detail = layers.conv(image, {
    name: "detail",
    outputs: BLOCK_PX ** 2,
    kernel: 2 * BLOCK_PX,
    stride: BLOCK_PX,
    gain: 0.1,
  });
  const sharpening = layers.multiply(detail, mix("gate", back4, BLOCK_PX ** 2, 0.2));
  return {
    metal: layers.add(mix("metal", back4, BLOCK_PX ** 2, 0.2), sharpening),
    defects: mix("defects", back8, DEFECT_CHANNELS, 0.2),
  };
}

export function firstWeights(random: Random): Weights {
  const weights: Weights = {};
  for (const conv of listConvs(uNet)) {
    const spread = conv.gain * Math.sqrt(2 / fanIn(conv));
    const size = fanIn(conv) * conv.outputs;
    weights[`${conv.name}.weight`] = new Float32Array(size).map(() => spread * random.normal());
    weights[`${conv.name}.bias`] = new Float32Array(conv.outputs).fill(FIRST_BIAS[conv.name] ?? 0);
  }
  // Each channel of the detail starts out as its own pixel.
  for (let pixel = 0; pixel < BLOCK_PX ** 2; pixel++) {
    const [row, column] = [Math.floor(pixel / BLOCK_PX), pixel % BLOCK_PX].map(
      (place) => place + BLOCK_PX / 2,
    );
    weights["detail.weight"][(row * 2 * BLOCK_PX + column) * BLOCK_PX ** 2 + pixel] = 4;
  }
  return weights;
}

/** The weights in a file that {@link exportModel} wrote. */
export function importWeights(model: Uint8Array, name: string): Weights {
  const weights: Weights = {};
  try {
    const constants = readConstants(model);
    for (const conv of listConvs(uNet)) {
      const [stored, bias] = ["weight", "bias"].map((what) => constants.get(`${conv.name}.${what}`));
      if (stored?.length !== fanIn(conv) * conv.outputs || !bias) throw new Error(`${conv.name} differs`);
      const weight = new Float32Array(stored.length);
      stored.forEach((value, at) => (weight[trainedIndex(at, conv)] = value));
      Object.assign(weights, { [`${conv.name}.weight`]: weight, [`${conv.name}.bias`]: bias });
    }
  } catch (cause) {
    const next = "Give a model that bedtwin train made, or leave out --from";
    throw new InputError("bad-model", `Cannot go on from ${name}: it is not this network. ${next}.`, {
      cause,
    });
  }
  return weights;
}

/** The ONNX file that the monitor loads. */
export function exportModel(weights: Weights, description: string): Uint8Array {
  const graph = new Graph();
  const image = graph.input(MODEL_PORTS.image, [1, 1, "H", "W"]);
  const { metal, defects } = uNet(new InferenceLayers(graph, weights), { value: image, channels: 1 });
  graph.output(MODEL_PORTS.metal, metal.value, [1, metal.channels, `H/${BLOCK_PX}`, `W/${BLOCK_PX}`]);
  const scores = graph.op("Sigmoid", [defects.value]);
  const kinds = SURFACE_DEFECTS.length;
  PHASES.forEach((phase, index) => {
    const range = [[index * kinds], [(index + 1) * kinds], [1]].map((list) => graph.integers(list));
    graph.output(MODEL_PORTS[phase], graph.op("Slice", [scores, ...range]), [
      1,
      kinds,
      `H/${CELL_PX}`,
      `W/${CELL_PX}`,
    ]);
  });
  return graph.encode(description);
}
