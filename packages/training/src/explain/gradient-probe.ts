import { openSession, type ModelSession } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import { Graph } from "../train/graph/graph.ts";
import type { Heads } from "../train/graph/layers.ts";
import type { FeatureMatrix } from "../train/graph/neighbours.ts";
import { feedsOf } from "../train/graph/training-layers.ts";
import { addNetwork } from "../train/trainer.ts";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";

export type HeadName = keyof Heads<unknown>;

/** Of square planes whose numbers go by row, column and channel. */
export type PlaneLayout = Pick<FeatureMatrix, "side" | "channels">;

export interface FeatureMap extends PlaneLayout {
  name: string;
  values: Float32Array;
  /** How much the score gains with each value. */
  gradients: Float32Array;
}

/** Picks among the names of the feature maps that a head depends on, which are in the network's order. */
export type ScoreChoice = (names: string[]) => string[];

/** Runs a network forwards on one square picture, and then back from a score to some of its feature maps. */
export class GradientProbe {
  readonly head: PlaneLayout;
  readonly #model: NetworkWeights;
  readonly #session: ModelSession;
  readonly #maps: Map<string, PlaneLayout>;

  static async open(
    model: NetworkWeights,
    headName: HeadName,
    sidePx: number,
    choose: ScoreChoice,
  ): Promise<GradientProbe> {
    const graph = new Graph();
    const { layers, heads } = addNetwork(graph, { ...architectureOf(model), batch: { crops: 1, sidePx } });
    const head = heads[headName]!;
    const shapeOf = ({ side, channels }: PlaneLayout): number[] => [side * side, channels];
    graph.output("logits", head.value, shapeOf(head));
    layers.addGradient(head, graph.input("shares", shapeOf(head)));
    layers.backward();

    const names = [...layers.marked].flatMap(([name, map]) => (layers.gradientOf(map) ? name : []));
    const maps = new Map<string, PlaneLayout>();
    for (const name of new Set(choose(names))) {
      if (!names.includes(name)) {
        const problem = `No feature map "${name}" leads to this score of ${model.name}`;
        throw new InputError("no-feature-map", `${problem}. Choose from ${names.join(", ")}.`);
      }
      const map = layers.marked.get(name)!;
      graph.output(`${name}.values`, map.value, shapeOf(map));
      graph.output(`${name}.gradients`, layers.gradientOf(map)!, shapeOf(map));
      maps.set(name, map);
    }
    return new GradientProbe(model, await openSession(graph.encode()), head, maps);
  }

  private constructor(
    model: NetworkWeights,
    session: ModelSession,
    head: PlaneLayout,
    maps: Map<string, PlaneLayout>,
  ) {
    this.#model = model;
    this.#session = session;
    this.head = head;
    this.#maps = maps;
  }

  /** The score is the sum of the head's logits, each times its share. */
  async run(
    image: Float32Array,
    shares: Float32Array,
  ): Promise<{ logits: Float32Array; maps: FeatureMap[] }> {
    const outputs = await this.#session.run({
      ...feedsOf(this.#model.weights),
      image: { data: image, dims: [image.length] },
      ...(this.#session.inputs.includes("before") && {
        before: { data: new Float32Array(image.length), dims: [image.length] },
      }),
      shares: { data: shares, dims: [this.head.side ** 2, this.head.channels] },
    });
    const maps = [...this.#maps].map(([name, { side, channels }]) => {
      const [values, gradients] = ["values", "gradients"].map((what) => outputs[`${name}.${what}`].data);
      return { name, side, channels, values, gradients };
    });
    return { logits: outputs.logits.data, maps };
  }

  close(): Promise<void> {
    return this.#session.release();
  }
}
