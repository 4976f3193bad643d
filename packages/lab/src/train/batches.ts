import { fitLighting } from "@bedtwin/monitor";
import type { Spans } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BatchWriter, type Example, type Window } from "./crop.ts";
import type { Loss } from "./graph/loss.ts";
import { framesOfBuild, type TrainingFrame } from "./samples/training-frames.ts";
import type { Batch, BatchShape } from "./trainer.ts";

export const BATCH: BatchShape = { crops: 8, sidePx: 160 };

/** A frame costs more to make than a crop does to learn from, so each synthetic build serves for many steps. */
const BUILDS = { atStart: 40, perStep: 0.25, kept: 1500 };

/** The chance that a crop is aimed at a defect, and failing that at metal, where its frame has any. */
const AIM = { defect: 0.6, metal: 0.75 };

/** The batch of each step. It depends on the step's number alone, so a resumed run learns what an unbroken one does. */
export class Batches {
  readonly #seed: number;
  readonly #real: Example[];
  readonly #writer: BatchWriter;
  readonly #builds = new Map<number, Example[]>();

  /** Real frames, if any, fill half of each batch. The synthetic half keeps the defects in mind. */
  constructor(seed: number, loss: Loss, real: readonly TrainingFrame[] = []) {
    this.#seed = seed;
    this.#real = real.map(exampleOf);
    this.#writer = new BatchWriter(BATCH, loss);
  }

  /** The batch's memory is used again by the next call. */
  at(step: number): Batch {
    const random = new Random(this.#seed, "batch", step);
    const newest = BUILDS.atStart + Math.floor(step * BUILDS.perStep);
    const oldest = Math.max(0, newest - BUILDS.kept);
    this.#builds.delete(oldest - 1);
    for (let crop = 0; crop < BATCH.crops; crop++) {
      const real = this.#real.length > 0 && crop % 2 === 0;
      const example = random.pick(real ? this.#real : this.#build(random.integer(oldest, newest)));
      this.#writer.write(crop, example, windowIn(example, random), random);
    }
    return this.#writer.batch;
  }

  #build(number: number): Example[] {
    if (!this.#builds.has(number))
      this.#builds.set(number, Array.from(framesOfBuild(this.#seed, number), exampleOf));
    return this.#builds.get(number)!;
  }
}

function exampleOf(frame: TrainingFrame): Example {
  return { ...frame, lighting: frame.lighting ?? fitLighting(frame.bed) };
}

function windowIn(example: Example, random: Random): Window {
  const side = BATCH.sidePx;
  const { width, height } = example.bed;
  const target = targetIn(example, random);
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

function targetIn({ defects, metal }: Example, random: Random): Spans {
  const visible = defects.filter((defect) => defect.visible);
  if (visible.length > 0 && random.chance(AIM.defect)) return random.pick(visible).spans;
  return random.chance(AIM.metal) ? metal : new Uint16Array();
}
