import { openSession, type Session, type Tensor } from "@bedtwin/monitor";
import { Graph, type Value } from "./graph/graph.ts";
import type { Weights } from "./graph/layers.ts";
import { addLoss, type Loss } from "./graph/loss.ts";
import { adam, muon } from "./graph/optimiser.ts";
import { type Parameter, TrainingLayers } from "./graph/training-layers.ts";
import { uNet } from "./network.ts";

export interface BatchShape {
  crops: number;
  sidePx: number;
}

/** Crops with their labels, and how much each label counts. Labels go by crop, cell and channel of the head. */
export type Batch = Record<"image" | `${Head}Targets` | `${Head}Weights`, Float32Array>;

type Head = "metal" | "defects";
const HEADS: Head[] = ["metal", "defects"];

/** Adds the network and its gradients to a graph, whose inputs become a `Batch` and the `Weights`. */
export function addGradients(
  graph: Graph,
  { crops, sidePx }: BatchShape,
  loss: Loss,
): { losses: Record<Head, Value>; parameters: Parameter[] } {
  const layers = new TrainingLayers(graph, crops);
  const heads = uNet(layers, {
    value: graph.input("image", [crops * sidePx ** 2]),
    side: sidePx,
    channels: 1,
  });
  const [metal, defects] = HEADS.map((name) => {
    const { value: logits, side, channels } = heads[name];
    const [targets, weights] = ["Targets", "Weights"].map((what) =>
      graph.reshape(graph.input(name + what, [crops * side * side * channels]), [-1, channels]),
    );
    const { losses, gradient } = addLoss(graph, loss, { logits, targets, weights }, crops);
    layers.addGradient(heads[name], gradient);
    return losses;
  });
  return { losses: { metal, defects }, parameters: layers.backward() };
}

/** The first and last layers are not maps between like features, which Muon assumes. */
const ADAM_ONLY = /^(detail|gate|metal|defects)\.|\.bias$/;

/** The weights and the optimiser's memory, after so many steps. */
export interface TrainerState {
  steps: number;
  tensors: Record<string, Float32Array>;
}

/** Forward pass, gradients and optimiser in one ONNX graph, with the state that passes from step to step. */
export class Trainer {
  readonly #session: Session;
  readonly #state: Record<string, Tensor>;
  readonly #weightNames: string[];
  #steps: number;

  static async open(
    weights: Weights,
    shape: BatchShape,
    loss: Loss,
    resumed?: TrainerState,
  ): Promise<Trainer> {
    const graph = new Graph();
    const { losses, parameters } = addGradients(graph, shape, loss);
    for (const head of HEADS) graph.output(head, losses[head], [shape.crops]);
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
    return new Trainer(await openSession(graph.encode()), state, Object.keys(weights), resumed?.steps ?? 0);
  }

  private constructor(session: Session, state: Record<string, Tensor>, weightNames: string[], steps: number) {
    this.#steps = steps;
    this.#session = session;
    this.#state = state;
    this.#weightNames = weightNames;
  }

  /** Learns from one batch, and returns each crop's loss from before that. */
  async step(batch: Batch, rate: number): Promise<Record<Head, Float32Array>> {
    const outputs = await this.#session.run({
      ...this.#state,
      ...Object.fromEntries(
        Object.entries(batch).map(([name, data]) => [name, { data, dims: [data.length] }]),
      ),
      rate: { data: Float32Array.of(rate), dims: [] },
      step: { data: Float32Array.of(++this.#steps), dims: [] },
    });
    for (const name of Object.keys(this.#state)) this.#state[name] = outputs[`next.${name}`];
    return { metal: outputs.metal.data, defects: outputs.defects.data };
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
