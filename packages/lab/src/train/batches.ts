import { fitLighting } from "@bedtwin/monitor";
import type { Spans } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BatchWriter, type Example, type Window } from "./crop.ts";
import { survey } from "./graph/layers.ts";
import type { Loss } from "./graph/loss.ts";
import type { Architecture } from "./networks/architecture.ts";
import { framesOfBuild, type TrainingFrame } from "./samples/training-frames.ts";
import type { Batch } from "./trainer.ts";

/**
 * A frame costs more to make than a crop does to learn from, so each synthetic build serves for several crops.
 * Every network's usual run goes through the same builds, however many steps it takes.
 */
const BUILDS = { atStart: 40, inAll: 15_000, kept: 1500 };

/** The chance that a crop is aimed at a defect, and failing that at metal, where its frame has any. */
const AIM = { defect: 0.6, metal: 0.75 };

/** The batch of each step. It depends on the step's number alone, so a resumed run learns what an unbroken one does. */
export class Batches {
  readonly #architecture: Architecture;
  readonly #seed: number;
  readonly #real: Example[];
  readonly #writer: BatchWriter;
  /** Without a head for them, a network learns nothing from defects or from frames after a recoat. */
  readonly #knowsDefects: boolean;
  readonly #builds = new Map<number, Example[]>();

  /** Real frames, if any, fill half of each batch. The synthetic half keeps the defects in mind. */
  constructor(architecture: Architecture, seed: number, loss: Loss, real: readonly TrainingFrame[] = []) {
    const { metal, defects } = survey(architecture.network).heads;
    this.#architecture = architecture;
    this.#seed = seed;
    this.#real = real.map(exampleOf);
    this.#writer = new BatchWriter(architecture.batch, Math.sqrt(metal.channels), loss);
    this.#knowsDefects = defects !== undefined;
  }

  /** The batch's memory is used again by the next call. */
  at(step: number): Batch {
    const { batch, steps } = this.#architecture;
    const random = new Random(this.#seed, "batch", step);
    const newest = BUILDS.atStart + Math.floor((step * BUILDS.inAll) / steps);
    const oldest = Math.max(0, newest - BUILDS.kept);
    for (const number of this.#builds.keys()) if (number < oldest) this.#builds.delete(number);
    for (let crop = 0; crop < batch.crops; crop++) {
      let examples = crop % 2 === 0 ? this.#real : [];
      while (examples.length === 0) examples = this.#build(random.integer(oldest, newest));
      const example = random.pick(examples);
      const aims = this.#knowsDefects ? example : { ...example, defects: [] };
      this.#writer.write(crop, example, windowIn(aims, batch.sidePx, random), random);
    }
    return this.#writer.batch;
  }

  #build(number: number): Example[] {
    if (!this.#builds.has(number)) {
      const frames = [...framesOfBuild(this.#seed, number)];
      const useful = frames.filter(({ phase }) => this.#knowsDefects || phase === "exposure");
      this.#builds.set(number, useful.map(exampleOf));
    }
    return this.#builds.get(number)!;
  }
}

function exampleOf(frame: TrainingFrame): Example {
  return { ...frame, lighting: frame.lighting ?? fitLighting(frame.bed) };
}

function windowIn(example: Example, side: number, random: Random): Window {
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
