import { CLASSES_PORT, MODEL_PORTS } from "@bedtwin/monitor";
import { InputError, PHASES, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { CHANGE_CHANNELS, changeOf } from "./graph/change.ts";
import { contrastOf } from "./graph/contrast.ts";
import { Graph, readGraph } from "./graph/graph.ts";
import { type ImageTensor, InferenceLayers, trainedIndex } from "./graph/inference-layers.ts";
import { fanIn, narrowed, type Weights } from "./graph/layers.ts";
import {
  type Architecture,
  CELL_PX,
  defectChannel,
  imageChannels,
  NOT_BED_CHANNEL,
  SUPPORTS_CHANNEL,
  surveyOf,
} from "./networks/architecture.ts";
import { type NetworkName, NETWORKS } from "./networks/networks.ts";
import { withNewPorts } from "./upgrade-weights.ts";

/** One of our networks, with its weights. */
export interface NetworkWeights {
  name: NetworkName;
  weights: Weights;
  /** The score from which it is sure of each of `SURFACE_DEFECTS`, if it has been calibrated. */
  thresholds?: Float32Array;
}

/** The name of the constant that holds them in a file. */
const THRESHOLDS = "calibrated.thresholds";

/** Most of a bed is sound powder, so both heads start out saying so. */
const FIRST_BIAS: Record<string, number> = { metal: -2, defects: -4 };

export function firstWeights(architecture: Architecture, random: Random): Weights {
  const weights: Weights = {};
  for (const conv of surveyOf(architecture).convs) {
    const spread = conv.gain * Math.sqrt(2 / fanIn(conv));
    const size = fanIn(conv) * conv.outputs;
    weights[`${conv.name}.weight`] = new Float32Array(size).map(() => spread * random.normal());
    weights[`${conv.name}.bias`] = new Float32Array(conv.outputs).fill(FIRST_BIAS[conv.name] ?? 0);
  }
  architecture.prime?.(weights);
  return weights;
}

/** The architecture of a model, less the channels that have been pruned from it. */
export function architectureOf({ name, weights }: NetworkWeights): Architecture {
  return { ...NETWORKS[name], network: narrowed(NETWORKS[name].network, weights) };
}

export function countParameters({ weights }: NetworkWeights): number {
  return Object.values(weights).reduce((sum, { length }) => sum + length, 0);
}

/** The network and the weights in a file that {@link exportModel} wrote. */
export function importModel(bytes: Uint8Array, file: string): NetworkWeights {
  try {
    const { name, constants } = readGraph(bytes);
    const stored = { name: name as NetworkName, weights: withNewPorts(Object.fromEntries(constants)) };
    const weights: Weights = {};
    for (const conv of surveyOf(architectureOf(stored)).convs) {
      const [byOutput, bias] = ["weight", "bias"].map((what) => stored.weights[`${conv.name}.${what}`]);
      if (byOutput.length !== fanIn(conv) * conv.outputs) throw new Error(`${conv.name} differs`);
      const weight = new Float32Array(byOutput.length);
      byOutput.forEach((value, at) => (weight[trainedIndex(at, conv)] = value));
      Object.assign(weights, { [`${conv.name}.weight`]: weight, [`${conv.name}.bias`]: bias });
    }
    return { name: stored.name, weights, thresholds: constants.get(THRESHOLDS) };
  } catch (cause) {
    const next = "Give a model that bedtwin train or prune made, without --int8";
    throw new InputError(
      "bad-model",
      `Cannot read the weights of ${file}: it is none of bedtwin's networks. ${next}.`,
      {
        cause,
      },
    );
  }
}

/** The ONNX file that the monitor loads. */
export function exportModel(
  model: NetworkWeights,
  description = "",
  layersIn = (graph: Graph): InferenceLayers =>
    new InferenceLayers(graph, model.weights, NETWORKS[model.name].halved),
): Uint8Array {
  const architecture = architectureOf(model);
  const graph = new Graph();
  const layers = layersIn(graph);
  (architecture.patches ? addClassifier : addSegmenter)(graph, layers, architecture);
  const { thresholds } = model;
  if (thresholds)
    graph.output(MODEL_PORTS.thresholds, graph.constant(thresholds, [thresholds.length], THRESHOLDS), [
      thresholds.length,
    ]);
  return graph.encode(model.name, description);
}

function noChange(): never {
  throw new Error("A classifier sees one frame.");
}

function addClassifier(graph: Graph, layers: InferenceLayers, architecture: Architecture): void {
  const [{ network, patches, batch }, channels] = [architecture, imageChannels(architecture)];
  const greys = graph.input(patches!, ["N", channels, batch.sidePx, batch.sidePx]);
  const classes = network(layers, { value: contrastOf(graph, greys), channels }, noChange).classes!;
  graph.output(CLASSES_PORT, graph.op("Flatten", [classes.value]), ["N", classes.channels]);
}

function addSegmenter(graph: Graph, layers: InferenceLayers, { network }: Architecture): void {
  const image = graph.input(MODEL_PORTS.image, [1, 1, "H", "W"]);
  const change = (): ImageTensor => ({
    value: changeOf(graph, image, graph.input(MODEL_PORTS.before, [1, 1, "H", "W"])),
    channels: CHANGE_CHANNELS,
  });
  const { metal, defects } = network(layers, { value: image, channels: 1 }, change);
  const sides = (px: number): string[] => ["H", "W"].map((side) => (px === 1 ? side : `${side}/${px}`));
  graph.output(MODEL_PORTS.metal, metal!.value, [1, metal!.channels, ...sides(Math.sqrt(metal!.channels))]);
  if (!defects) return;
  const scores = graph.op("Sigmoid", [defects.value]);
  const addPlanes = (port: string, first: number, count: number): void => {
    const range = [first, first + count, 1].map((each) => graph.integers([each]));
    graph.output(port, graph.op("Slice", [scores, ...range]), [1, count, ...sides(CELL_PX)]);
  };
  for (const phase of PHASES)
    addPlanes(MODEL_PORTS[phase], defectChannel(phase, SURFACE_DEFECTS[0]), SURFACE_DEFECTS.length);
  addPlanes(MODEL_PORTS.notBed, NOT_BED_CHANNEL, 1);
  addPlanes(MODEL_PORTS.supports, SUPPORTS_CHANNEL, 1);
}
