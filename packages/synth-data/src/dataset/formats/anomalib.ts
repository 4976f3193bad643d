import { encodeIdPng, mapSpans, SURFACE_DEFECTS } from "@bedtwin/scene";
import { CLASSES } from "../sample.ts";
import { type Format, linkImage } from "./format.ts";

const DEFECTS = new Set<string>(SURFACE_DEFECTS);

/**
 * MVTec AD's folders, which anomalib reads, with a category for each phase. Its methods learn from sound frames alone,
 * so the training split gives only those, and the other splits become `test`.
 */
export const anomalib: Format = {
  layout: {
    "anomalib/PHASE/train/good/NAME.png": "Sound frames of the training split, as hard links",
    "anomalib/PHASE/test/KIND/NAME.png": "The other splits' frames. KIND is `good`, a defect, or `combined`",
    "anomalib/PHASE/ground_truth/KIND/NAME_mask.png": "255 where a test frame shows a defect",
  },
  packed: false,
  bytes: (pixels) => 0.002 * pixels,
  open: (out) => ({
    async add(sample) {
      const { name, split, phase, width, height, objects, masks, cameraFaults } = sample;
      const defects = objects.filter((object) => DEFECTS.has(object.class));
      const kinds = [...new Set(defects.flatMap((defect) => (defect.visible ? defect.class : [])))];
      // A faint defect or a spoilt picture is not sound, and has no mask to show for it.
      if (cameraFaults.length > 0 || (defects.length > 0 && (kinds.length === 0 || split === "train")))
        return;
      const kind = kinds.length > 1 ? "combined" : (kinds[0] ?? "good");
      await linkImage(
        out,
        sample,
        `anomalib/${phase}/${split === "train" ? "train" : "test"}/${kind}/${name}.png`,
      );
      if (kinds.length === 0) return;
      const mask = mapSpans(masks.classes, (id) => (DEFECTS.has(CLASSES[id]) ? 255 : 0));
      await out.write(
        `anomalib/${phase}/ground_truth/${kind}/${name}_mask.png`,
        await encodeIdPng(mask, width, height),
      );
    },
  }),
};
