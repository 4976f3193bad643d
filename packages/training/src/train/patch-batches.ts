import { PATCH_CLASSES, type PatchClass, SURROUNDINGS_PX, writePatch } from "@bedtwin/monitor";
import { aroundPatch, type GreyImage, transposeImage } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { type Architecture, imageChannels } from "./networks/architecture.ts";
import type { BuildCache } from "./samples/build-cache.ts";
import { drawPatch, shelfOfRecoats } from "./samples/labelled-patches.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import type { Batch, Batches } from "./trainer.ts";

/** The paper's classes are even. But three stray patches among hundreds raise an alarm, so half here are normal. */
const LABELS = PATCH_CLASSES.flatMap((label) =>
  label === "normal" ? Array<PatchClass>(5).fill(label) : label,
);

/** What runs along or across the stroke would change its class with a quarter turn. */
const DIRECTED = new Set(["streak", "hopping", "short-feed"]);

/** A classifier's batches: patches of recoated beds, with one class each. */
export class PatchBatches implements Batches {
  readonly #architecture: Architecture;
  readonly #seed: number;
  readonly #shelf: BuildCache<TrainingFrame>;
  readonly #batch: Required<Pick<Batch, "image" | `classes${"Targets" | "Weights"}`>>;

  constructor(architecture: Architecture, seed: number) {
    const { crops, sidePx } = architecture.batch;
    this.#architecture = architecture;
    this.#seed = seed;
    this.#shelf = shelfOfRecoats(seed, architecture.steps);
    this.#batch = {
      image: new Float32Array(crops * imageChannels(architecture) * sidePx ** 2),
      classesTargets: new Float32Array(crops * PATCH_CLASSES.length),
      classesWeights: new Float32Array(crops * PATCH_CLASSES.length).fill(1 / crops),
    };
  }

  at(step: number): Batch {
    const { batch, patches } = this.#architecture;
    const { image, classesTargets } = this.#batch;
    const size = image.length / batch.crops;
    const random = new Random(this.#seed, "batch", step);
    this.#shelf.moveTo(step);
    classesTargets.fill(0);
    for (let crop = 0; crop < batch.crops; crop++) {
      const { frame, at, label } = drawPatch(this.#shelf, LABELS, random);
      const mayTurn = !frame.defects.some(({ kind }) => DIRECTED.has(kind));
      const surroundings = augmented(aroundPatch(frame.bed, at, SURROUNDINGS_PX), mayTurn, random);
      writePatch(surroundings, patches!, image.subarray(crop * size, (crop + 1) * size));
      classesTargets[crop * PATCH_CLASSES.length + PATCH_CLASSES.indexOf(label)] = 1;
    }
    return this.#batch;
  }
}

/** The paper's three: a change of contrast, a turn and a mirror. */
function augmented(square: GreyImage, mayTurn: boolean, random: Random): GreyImage {
  const image = mayTurn && random.chance(0.5) ? transposeImage(square) : square;
  const { width, height, data } = image;
  if (random.chance(0.5)) data.reverse();
  if (random.chance(0.5))
    for (let row = 0; row < height; row++) data.subarray(row * width, (row + 1) * width).reverse();
  const gamma = random.logBetween(0.75, 1.33);
  const curve = new Uint8ClampedArray(256).map((_, grey) => 255 * (grey / 255) ** gamma);
  for (let at = 0; at < data.length; at++) data[at] = curve[data[at]];
  return image;
}
