import { HEIGHT_ZERO, IGNORE, type MaskName, MASKS } from "../sample.ts";
import { type Format, maskPng } from "./format.ts";

const FOLDERS: Record<MaskName, [name: string, holds: string]> = {
  classes: ["masks", `Class ids, and ${IGNORE} for pixels to ignore`],
  instances: ["instances", "The ids of the sample's objects"],
  parts: ["parts", "The metal just melted, by part id"],
  reference: ["references", "What the layer should melt, by part id"],
  height: ["heights", `16 bits: micrometres above the blade's plane, plus ${HEIGHT_ZERO}`],
  chamber: ["chamber", "1 on the chamber and its hardware, which are not bed"],
};

/** One-channel PNG files, named as their images are. */
export const masks: Format = {
  layout: Object.fromEntries(
    Object.values(FOLDERS).map(([name, holds]) => [`${name}/SPLIT/NAME.png`, holds]),
  ),
  packed: false,
  bytes: (pixels) => 0.07 * pixels,
  open: (out) => ({
    async add(sample) {
      for (const mask of MASKS)
        await out.write(
          `${FOLDERS[mask][0]}/${sample.split}/${sample.name}.png`,
          await maskPng(sample, mask),
        );
    },
  }),
};
