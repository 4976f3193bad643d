import {
  PATCH_CLASSES,
  type PatchClass,
  type PatchClassifier,
  type Segmenter,
  SURROUNDINGS_PX,
} from "@bedtwin/monitor";
import { aroundPatch, PATCH_PX, SURFACE_DEFECTS } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { type Confusion, emptyConfusion, record } from "../confusion.ts";
import { drawPatch, type LabelledPatch, shelfOfRecoats } from "./samples/labelled-patches.ts";

/** So that few patches show the same defect. */
const PATCHES_PER_BUILD = 2.4;

/** A test set like the paper's: so many patches, about as many of each class. */
export function evenPatches(seed: number, count: number): LabelledPatch[] {
  const shelf = shelfOfRecoats(seed, 1);
  shelf.holdFirst(Math.ceil(count / PATCHES_PER_BUILD));
  const random = new Random(seed, "test-patches");
  return Array.from({ length: count }, () => drawPatch(shelf, PATCH_CLASSES, random));
}

export async function scorePatches(
  segmenter: Segmenter,
  patches: readonly LabelledPatch[],
): Promise<Confusion<PatchClass>> {
  const confusion = emptyConfusion(PATCH_CLASSES);
  for (const patch of patches) {
    const claim = await (segmenter.only === "patches" ? classified : strongestIn)(segmenter, patch);
    // The paper has no class for spatter.
    record(confusion, patch.label, PATCH_CLASSES.includes(claim) ? claim : "normal");
  }
  return confusion;
}

async function classified(classifier: Segmenter, { frame, at }: LabelledPatch): Promise<PatchClass> {
  return (await (classifier as PatchClassifier).classify(aroundPatch(frame.bed, at, SURROUNDINGS_PX))).label;
}

/** The kind that a segmenter scores highest, and above a half, in the cells whose centres lie in the patch. */
async function strongestIn(segmenter: Segmenter, { frame, at }: LabelledPatch): Promise<PatchClass> {
  const { cells, defects } = await segmenter.segment(frame.bed, "recoat");
  const { columns, rows, cellPx } = cells;
  const isInside = (index: number, start: number): boolean =>
    Math.abs((index + 0.5) * cellPx - start - PATCH_PX / 2) <= PATCH_PX / 2;
  let best = { label: "normal" as PatchClass, score: 0.5 };
  defects.forEach((score, index) => {
    if (score <= best.score || !isInside(index % columns, at[0])) return;
    const label = SURFACE_DEFECTS[Math.floor(index / columns / rows)];
    if (isInside(Math.floor(index / columns) % rows, at[1]) && PATCH_CLASSES.includes(label))
      best = { label, score };
  });
  return best.label;
}
