import { openSession, type ModelSession, type Tensor } from "@bedtwin/monitor";
import { CHANGE_CHANNELS, changeOf } from "./graph/change.ts";
import { contrastOf } from "./graph/contrast.ts";
import { Graph, type Value } from "./graph/graph.ts";
import type { Heads, Weights } from "./graph/layers.ts";
import { addClassLoss, addLoss, type Loss } from "./graph/loss.ts";
import type { FeatureMatrix } from "./graph/neighbours.ts";
import { adam, muon } from "./graph/optimiser.ts";
import { type Parameter, TrainingLayers } from "./graph/training-layers.ts";
import { type Design, imageChannels } from "./networks/architecture.ts";

/** Crops with their labels, and how much each label counts. Labels go by crop, cell and channel of the head. */
export type Batch = Partial<Record<`${keyof Heads<unknown>}${"Targets" | "Weights"}`, Float32Array>> & {
  image: Float32Array;
  /** The same crops of the frames before; zeros where there is none. */
  before?: Float32Array;
};

/** The batch of each step. It depends on the step's number alone, so a resumed run learns what an unbroken one does. */
export interface Batches {
  /** The batch's memory is used again by the next call. */
  at(step: number): Batch;
}

/** Adds the network to a graph, whose inputs become a batch's `image` and `before`, and the `Weights`. */
export function addNetwork(
  graph: Graph,
  design: Design,
): { layers: TrainingLayers; heads: Heads<FeatureMatrix> } {
  const [{ crops, sidePx: side }, channels] = [design.batch, imageChannels(design)];
  const layers = new TrainingLayers(graph, crops);
  const input = graph.input("image", [crops * channels * side ** 2]);
  const value = design.patches
    ? contrastOf(graph, graph.reshape(input, [crops, channels, side, side]))
    : input;
  const change = (): FeatureMatrix => {
    const frames = [input, graph.input("before", [crops * side ** 2])];
    const [image, before] = frames.map((frame) => graph.reshape(frame, [crops, 1, side, side]));
    return { value: changeOf(graph, image, before), side, channels: CHANGE_CHANNELS, isImage: true };
  };
  return { layers, heads: design.network(layers, { value, side, channels, isImage: true }, change) };
}

/** The same with its loss and gradients, whose inputs are the rest of the `Batch`. */
export function addGradients(
  graph: Graph,
  design: Design,
  loss: Loss,
): { losses: Value; parameters: Parameter[] } {
  const { crops } = design.batch;
  const { layers, heads } = addNetwork(graph, design);
  const ofHeads = Object.entries(heads).map(([name, head]) => {
    const { value: logits, side, channels } = head;
    const [targets, weights] = ["Targets", "Weights"].map((what) =>
      graph.reshape(graph.input(name + what, [crops * side * side * channels]), [-1, channels]),
    );
    const labelled = { logits, targets, weights };
    const { losses, gradient } =
      name === "classes" ? addClassLoss(graph, labelled) : addLoss(graph, loss, labelled, crops);
    layers.addGradient(head, gradient);
    return losses;
  });
  return { losses: graph.op("Sum", ofHeads), parameters: layers.backward() };
}

/** Those parts of a batch that the session's network has a use for. */
export function feedsOfBatch(batch: Batch, session: ModelSession): Record<string, Tensor> {
  const used = Object.entries(batch).filter(([name]) => session.inputs.includes(name));
  return Object.fromEntries(used.map(([name, data]) => [name, { data, dims: [data.length] }]));
}

/** The last layers and depthwise ones are not maps between like features, which Muon assumes. */
const ADAM_ONLY = /^(detail|gate|metal|defects|classes)\.|\.each\.|\.bias$/;

/** The weights and the optimiser's memory, after so many steps. */
export interface TrainerState {
  steps: number;
  tensors: Record<string, Float32Array>;
}

/** Forward pass, gradients and optimiser in one ONNX graph, with the state that passes from step to step. */
export class Trainer {
  readonly #session: ModelSession;
  readonly #state: Record<string, Tensor>;
  readonly #weightNames: string[];
  #steps: number;

  static async open(
    design: Design,
    weights: Weights,
    loss: Loss,
    resumed?: TrainerState,
    device?: string,
  ): Promise<Trainer> {
    const graph = new Graph();
    const { losses, parameters } = addGradients(graph, design, loss);
    graph.output("losses", losses, [design.batch.crops]);
    const progress = { rate: graph.input("rate", []), step: graph.input("step", []) };
    const state: Record<string, Tensor> = {};
    for (const parameter of parameters) {
      const optimise = ADAM_ONLY.test(parameter.name) ? adam : muon;
      for (const [name, next] of Object.entries(optimise(graph, parameter, progress))) {
        graph.output(`next.${name}`, next, parameter.shape);
        const data =
          resumed?.tensors[name].slice() ?? weights[name] ?? new Float32Array(weights[parameter.name].length);
        state[name] = { data, dims: parameter.shape };
      }
    }
    return new Trainer(
      await openSession(graph.encode(), device),
      state,
      Object.keys(weights),
      resumed?.steps ?? 0,
    );
  }

  private constructor(
    session: ModelSession,
    state: Record<string, Tensor>,
    weightNames: string[],
    steps: number,
  ) {
    this.#steps = steps;
    this.#session = session;
    this.#state = state;
    this.#weightNames = weightNames;
  }

  /** Learns from one batch, and returns its loss from before that. */
  async step(batch: Batch, rate: number): Promise<number> {
    const outputs = await this.#session.run({
      ...this.#state,
      ...feedsOfBatch(batch, this.#session),
      rate: { data: Float32Array.of(rate), dims: [] },
      step: { data: Float32Array.of(++this.#steps), dims: [] },
    });
    for (const name of Object.keys(this.#state)) this.#state[name] = outputs[`next.${name}`];
    return outputs.losses.data.reduce((sum, each) => sum + each);
  }

  get state(): TrainerState {
    const tensors = Object.entries(this.#state).map(([name, { data }]) => [name, data]);
    return { steps: this.#steps, tensors: Object.fromEntries(tensors) };
  }

  get weights(): Weights {
    return Object.fromEntries(this.#weightNames.map((name) => [name, this.#state[name].data]));
  }

  close(): Promise<void> {
    return this.#session.release();
  }
}
