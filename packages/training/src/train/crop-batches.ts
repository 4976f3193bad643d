import { fitLighting } from "@bedtwin/monitor";
import type { Spans, SurfaceDefect } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { BatchWriter, type Example, type CropWindow } from "./crop.ts";
import type { Loss } from "./graph/loss.ts";
import { type Architecture, type BatchShape, surveyOf } from "./networks/architecture.ts";
import { BuildCache } from "./samples/build-cache.ts";
import { pixelOf } from "./samples/labelled-patches.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import type { Batch, Batches } from "./trainer.ts";

/** The chance that a crop is aimed at a defect, and failing that at the chamber or at metal, where its frame has any. */
const AIM = { defect: 0.55, notBed: 0.3, metal: 0.75 };

/** A segmenter's batches: crops of frames, with a label for each pixel and cell. */
export class CropBatches implements Batches {
  readonly #shape: BatchShape;
  readonly #seed: number;
  readonly #own: Example[];
  readonly #writer: BatchWriter;
  /** Without a head for them, a network learns nothing from defects or from frames after a recoat. */
  readonly #knowsDefects: boolean;
  readonly #shelf: BuildCache<Example>;

  /**
   * The user's own frames, if any, fill half of each batch. The synthetic half keeps the defects in mind.
   * No frame is used that holds the kind `leftOut`.
   */
  constructor(
    architecture: Architecture,
    seed: number,
    loss: Loss,
    own: readonly TrainingFrame[] = [],
    leftOut?: SurfaceDefect,
  ) {
    const { metal, defects } = surveyOf(architecture).heads;
    this.#shape = architecture.batch;
    this.#seed = seed;
    this.#writer = new BatchWriter(architecture.batch, Math.sqrt(metal!.channels), loss);
    this.#knowsDefects = defects !== undefined;
    const examplesOf = (frames: readonly TrainingFrame[]): Example[] =>
      frames
        .filter(({ phase }) => this.#knowsDefects || phase === "exposure")
        .filter(({ defects }) => defects.every(({ kind }) => kind !== leftOut))
        .map(exampleOf);
    this.#own = examplesOf(own);
    this.#shelf = new BuildCache(seed, architecture.steps, examplesOf);
  }

  at(step: number): Batch {
    const random = new Random(this.#seed, "batch", step);
    this.#shelf.moveTo(step);
    for (let crop = 0; crop < this.#shape.crops; crop++) {
      const isOwn = crop % 2 === 0 && this.#own.length > 0;
      const example = isOwn ? random.pick(this.#own) : this.#shelf.draw(random);
      const aims = this.#knowsDefects ? example : { ...example, defects: [] };
      this.#writer.write(crop, example, windowIn(aims, this.#shape.sidePx, random), random);
    }
    return this.#writer.batch;
  }
}

export function exampleOf(frame: TrainingFrame): Example {
  return { ...frame, lighting: frame.lighting ?? fitLighting(frame.bed) };
}

export function windowIn(example: Example, side: number, random: Random): CropWindow {
  const { width, height } = example.bed;
  const target = targetIn(example, random);
  let [column, row] = [random.between(0, width), random.between(0, height)];
  if (target.length > 0) [column, row] = pixelOf(target, random);
  const start = (inside: number, size: number): number =>
    Math.max(0, Math.min(size - side, Math.round(inside - side * random.between(0.1, 0.9))));
  return {
    left: start(column, width),
    top: start(row, height),
    flipX: random.chance(0.5),
    flipY: random.chance(0.5),
  };
}

function targetIn({ defects, metal, notBed }: Example, random: Random): Spans {
  const visible = defects.filter((defect) => defect.visible);
  if (visible.length > 0 && random.chance(AIM.defect)) return random.pick(visible).spans;
  if (notBed?.length && random.chance(AIM.notBed)) return notBed;
  return random.chance(AIM.metal) ? metal : new Uint16Array();
}
