import { MODEL_PORTS } from "@bedtwin/monitor";
import { InputError, PHASES, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { Graph, readConstants } from "./graph/graph.ts";
import { InferenceLayers, trainedIndex } from "./graph/inference-layers.ts";
import { fanIn, type Network, survey, type Weights } from "./graph/layers.ts";
import { type Architecture, CELL_PX } from "./networks/architecture.ts";
import { type NetworkName, NETWORKS } from "./networks/networks.ts";

/** Most of a bed is sound powder, so both heads start out saying so. */
const FIRST_BIAS: Record<string, number> = { metal: -2, defects: -4 };

export function firstWeights({ network, prime }: Architecture, random: Random): Weights {
  const weights: Weights = {};
  for (const conv of survey(network).convs) {
    const spread = conv.gain * Math.sqrt(2 / fanIn(conv));
    const size = fanIn(conv) * conv.outputs;
    weights[`${conv.name}.weight`] = new Float32Array(size).map(() => spread * random.normal());
    weights[`${conv.name}.bias`] = new Float32Array(conv.outputs).fill(FIRST_BIAS[conv.name] ?? 0);
  }
  prime?.(weights);
  return weights;
}

/** The network and the weights in a file that {@link exportModel} wrote. */
export function importModel(model: Uint8Array, file: string): { name: NetworkName; weights: Weights } {
  let cause: unknown;
  for (const name of Object.keys(NETWORKS) as NetworkName[]) {
    try {
      return { name, weights: weightsOf(NETWORKS[name].network, readConstants(model)) };
    } catch (error) {
      cause = error;
    }
  }
  const next = "Give a model that bedtwin train made, or leave out --from";
  throw new InputError("bad-model", `Cannot go on from ${file}: it is none of bedtwin's networks. ${next}.`, {
    cause,
  });
}

function weightsOf(network: Network, constants: Map<string, Float32Array>): Weights {
  const weights: Weights = {};
  for (const conv of survey(network).convs) {
    const [stored, bias] = ["weight", "bias"].map((what) => constants.get(`${conv.name}.${what}`));
    if (stored?.length !== fanIn(conv) * conv.outputs || !bias) throw new Error(`${conv.name} differs`);
    const weight = new Float32Array(stored.length);
    stored.forEach((value, at) => (weight[trainedIndex(at, conv)] = value));
    Object.assign(weights, { [`${conv.name}.weight`]: weight, [`${conv.name}.bias`]: bias });
  }
  return weights;
}

/** The ONNX file that the monitor loads. */
export function exportModel(network: Network, weights: Weights, description: string): Uint8Array {
  const graph = new Graph();
  const image = graph.input(MODEL_PORTS.image, [1, 1, "H", "W"]);
  const { metal, defects } = network(new InferenceLayers(graph, weights), { value: image, channels: 1 });
  const sides = (px: number): string[] => ["H", "W"].map((side) => (px === 1 ? side : `${side}/${px}`));
  graph.output(MODEL_PORTS.metal, metal.value, [1, metal.channels, ...sides(Math.sqrt(metal.channels))]);
  if (!defects) return graph.encode(description);
  const scores = graph.op("Sigmoid", [defects.value]);
  const kinds = SURFACE_DEFECTS.length;
  PHASES.forEach((phase, index) => {
    const range = [[index * kinds], [(index + 1) * kinds], [1]].map((list) => graph.integers(list));
    graph.output(MODEL_PORTS[phase], graph.op("Slice", [scores, ...range]), [1, kinds, ...sides(CELL_PX)]);
  });
  return graph.encode(description);
}
