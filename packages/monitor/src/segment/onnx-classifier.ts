import { aroundPatch, type GreyImage, PATCH_PX, SURFACE_DEFECTS } from "@bedtwin/scene";
import { firstLine, quoted, unusable } from "./contract.ts";
import {
  PATCH_CLASSES,
  type PatchClass,
  patchCorner,
  type PatchInput,
  SURROUNDINGS_PX,
  writePatch,
} from "./patches.ts";
import type { ModelSession } from "./runtime.ts";
import { metalAlone, type Segmentation, type Segmenter } from "./segmenter.ts";

export const CLASSES_PORT = "classes";

/** A classifier may also know spatter, as one that learnt from a `patches` dataset does. */
const CLASS_LISTS = [PATCH_CLASSES, [...PATCH_CLASSES, "spatter" as const].toSorted()];

const SIDE_PX = { usual: 224, least: 8, most: 1024 };

export interface PatchClassifier extends Segmenter {
  /** The likeliest class of the patch in the middle of these surroundings. */
  classify(surroundings: GreyImage): Promise<{ label: PatchClass; chance: number }>;
}

/** Runs a network that is shown one patch at a time, and refuses at once one that breaks the contract. */
export async function patchClassifier(name: string, session: ModelSession): Promise<PatchClassifier> {
  const [input, [shape]] = [session.inputs[0] as PatchInput, session.inputShapes];
  const side = typeof shape[3] === "number" ? shape[3] : SIDE_PX.usual;
  const dims = [1, 3, side, side];
  const fits = dims.every((size, at) => shape[at] === size || typeof shape[at] === "string");
  if (!fits || shape.length !== dims.length || side < SIDE_PX.least || side > SIDE_PX.most) {
    const wanted = `[N, 3, S, S] with S from ${SIDE_PX.least} to ${SIDE_PX.most}`;
    throw unusable(name, `its input "${input}" must be ${wanted}, but is [${shape.join(", ")}]`);
  }
  if (!session.outputs.includes(CLASSES_PORT))
    throw unusable(name, `it lacks the output "${CLASSES_PORT}", and has ${quoted(session.outputs)}`);

  let spare: Float32Array | undefined;
  const classify: PatchClassifier["classify"] = async (surroundings) => {
    const data = spare ?? new Float32Array(3 * side * side);
    spare = undefined;
    writePatch(surroundings, input, data);
    const { [CLASSES_PORT]: logits } = await session
      .run({ [input]: { data, dims } })
      .catch((error: Error) => {
        throw unusable(name, `it fails on float32 [${dims.join(", ")}] (${firstLine(error)})`);
      });
    spare = data;
    const labels = CLASS_LISTS.find(
      ({ length }) => length === logits.dims[1] && length === logits.data.length,
    );
    if (!labels || !(logits.data instanceof Float32Array)) {
      const found = `[${logits.dims.join(", ")}] for one patch`;
      throw unusable(name, `its output "${CLASSES_PORT}" must be float32 [N, 6] or [N, 7], but is ${found}`);
    }
    const best = Math.max(...logits.data);
    if (!Number.isFinite(best)) throw unusable(name, `its output "${CLASSES_PORT}" holds ${best}`);
    const chance = 1 / logits.data.reduce((sum, logit) => sum + Math.exp(logit - best), 0);
    return { label: labels[logits.data.indexOf(best)], chance };
  };
  // A wrong shape should show now, not at the first layer of a build.
  const grey = new Uint8Array(SURROUNDINGS_PX ** 2).fill(128);
  await classify({ width: SURROUNDINGS_PX, height: SURROUNDINGS_PX, data: grey });
  return {
    name,
    only: "patches",
    classify,
    // The paper looks at the bed only after a recoat.
    segment: async (image, phase) => (phase === "recoat" ? sortPatches(image, classify) : metalAlone(image)),
  };
}

async function sortPatches(image: GreyImage, classify: PatchClassifier["classify"]): Promise<Segmentation> {
  const [columns, rows] = [image.width, image.height].map((side) => Math.ceil(side / PATCH_PX));
  const defects = new Float32Array(SURFACE_DEFECTS.length * columns * rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    const corner = patchCorner(image, cell % columns, Math.floor(cell / columns));
    const { label, chance } = await classify(aroundPatch(image, corner, SURROUNDINGS_PX));
    if (label !== "normal") defects[SURFACE_DEFECTS.indexOf(label) * columns * rows + cell] = chance;
  }
  return { metal: new Uint16Array(), cells: { columns, rows, cellPx: PATCH_PX }, defects };
}
