import { fitLighting } from "@bedtwin/monitor";
import type { Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { BatchWriter, type Example, type Window } from "./crop.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import type { Batch, BatchShape } from "./trainer.ts";

/** The chance that a crop is aimed at a defect, and failing that at metal, where its frame has any. */
const AIM = { defect: 0.6, metal: 0.75 };

/** The latest frames, from which batches are drawn. A frame costs more to make than a crop does to learn from. */
export class ReplayPool {
  readonly #examples: Example[] = [];
  readonly #capacity: number;
  readonly #shape: BatchShape;
  readonly #writer: BatchWriter;
  readonly #random: Random;
  #added = 0;

  constructor(capacity: number, shape: BatchShape, random: Random) {
    this.#capacity = capacity;
    this.#shape = shape;
    this.#writer = new BatchWriter(shape);
    this.#random = random;
  }

  add(frame: TrainingFrame): void {
    this.#examples[this.#added++ % this.#capacity] = { ...frame, lighting: fitLighting(frame.bed) };
  }

  /** The batch's memory is used again by the next draw. */
  draw(): Batch {
    for (let crop = 0; crop < this.#shape.crops; crop++) {
      const example = this.#random.pick(this.#examples);
      this.#writer.write(crop, example, this.#window(example), this.#random);
    }
    return this.#writer.batch;
  }

  #window(example: Example): Window {
    const [random, side] = [this.#random, this.#shape.sidePx];
    const { width, height } = example.bed;
    const target = this.#target(example);
    let [column, row] = [random.between(0, width), random.between(0, height)];
    if (target.length > 0) {
      const at = 4 * random.integer(0, target.length / 4 - 1);
      [column, row] = [random.between(target[at + 1], target[at + 2]), target[at]];
    }
    const start = (inside: number, size: number): number =>
      Math.max(0, Math.min(size - side, Math.round(inside - side * random.between(0.1, 0.9))));
    return {
      left: start(column, width),
      top: start(row, height),
      flipX: random.chance(0.5),
      flipY: random.chance(0.5),
    };
  }

  #target({ defects, metal }: Example): Spans {
    const visible = defects.filter((defect) => defect.visible);
    if (visible.length > 0 && this.#random.chance(AIM.defect)) return this.#random.pick(visible).spans;
    return this.#random.chance(AIM.metal) ? metal : new Uint16Array();
  }
}
